import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { delimiter, join } from 'node:path'

/** What a diagnosis asks about the machine. */
export interface Machine {
  isRoot: boolean
  /** The real path of a program on PATH. */
  findProgram: (name: string) => string | undefined
  /** A kernel setting, such as `user.max_user_namespaces`. Undefined when this kernel has no such one. */
  sysctl: (name: string) => string | undefined
}

export function readMachine(): Machine {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', '/sbin']
  return {
    isRoot: process.getuid?.() === 0,
    findProgram: (name) => {
      const path = folders.map((folder) => join(folder, name)).find((candidate) => existsSync(candidate))
      return path && realpathSync(path)
    },
    sysctl: (name) => {
      try {
        return readFileSync(join('/proc/sys', ...name.split('.')), 'utf8').trim()
      } catch {
        return undefined
      }
    },
  }
}
