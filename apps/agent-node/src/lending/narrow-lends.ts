import type { Lends } from '@paddock/contracts/lends'
import { isInside } from './real-paths'

/** Folders that the node lends, but not to this agent's owner. */
export interface Withheld {
  folders: Lends['folders']
  /** For the command that shares one. */
  node: string
  email: string
}

/** Keeps the folders in `usable`. A read-only lend inside one of them is a restriction, so it stays too. */
export function narrowLends(lends: Lends, usable: string[] | undefined): Lends {
  if (!usable) return lends
  const granted = lends.folders.filter(({ path }) => usable.includes(path))
  const folders = lends.folders.filter(
    (lent) =>
      granted.includes(lent) || (lent.readOnly && granted.some(({ path }) => isInside(path, lent.path))),
  )
  return { ...lends, folders }
}
