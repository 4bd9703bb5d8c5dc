import { statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { PaddockError } from '@paddock/contracts/errors'

const isFolder = (place: string): boolean =>
  statSync(place, { throwIfNoEntry: false })?.isDirectory() ?? false

/** Where a download goes. `name` is its name if `to` is a folder. */
export function localTarget(name: string, to: string, { overwrite }: { overwrite?: boolean }): string {
  const target = isFolder(to) || to.endsWith('/') ? join(to, name) : to
  if (!isFolder(dirname(target))) {
    throw new PaddockError('not_found', `There is no folder ${dirname(target)}. Make it first.`)
  }
  const existing = statSync(target, { throwIfNoEntry: false })
  if (existing && !existing.isFile()) {
    throw new PaddockError('conflict', `${target} is not a plain file. Name another place, or - for stdout.`)
  }
  if (existing && !overwrite)
    throw new PaddockError('conflict', `${target} exists. Add --overwrite to replace it.`)
  return target
}
