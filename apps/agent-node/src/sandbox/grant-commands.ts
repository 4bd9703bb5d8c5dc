import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { ProblemError } from '@paddock/contracts/errors'
import type { Toolchain } from '../lending/toolchains'
import { OWN_LAUNCHERS, SYSTEM_PATH } from './agent-env'

const isIn = (folders: string[], name: string): boolean =>
  folders.some((folder) => existsSync(join(folder, name)))

/** A toolchain comes whole, so under a list of commands it comes only for the sake of one of them. */
export function toolchainsFor(commands: string[], toolchains: Toolchain[]): Toolchain[] {
  return toolchains.filter(({ path }) => commands.some((name) => isIn(path, name)))
}

export function requireCommands(commands: string[], toolchains: Toolchain[]): void {
  const folders = [...SYSTEM_PATH, ...toolchains.flatMap(({ path }) => path)]
  const absent = commands.filter((name) => !OWN_LAUNCHERS.includes(name) && !isIn(folders, name))
  if (absent.length === 0) return
  throw new ProblemError({
    code: 'command_missing',
    cause: `[commands] allow lists what is in neither the node's system folders nor a lent toolchain: ${absent.slice(0, 10).join(', ')}.`,
    cure:
      'Install or lend it on the node and start the agent again, or take it off the list. ' +
      "Shell built-ins and programs in the agent's own folders need no entry.",
  })
}
