import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const TOOLS = fileURLToPath(new URL('../../.tools/bin', import.meta.url))

/** The path of a program that `npm test` set up, or that is on PATH. */
export function findProgram(name: string) {
  const folders = [TOOLS, ...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path))
}

/** For `skipIf`. A laptop skips, and says what for; CI must have everything, so there it throws. */
export function missing(...programs: string[]) {
  const absent = programs.filter((name) => !findProgram(name))
  if (absent.length === 0) return false
  if (process.env.CI) throw new Error(`CI must have ${absent.join(', ')}.`)
  process.stderr.write(`Skipping tests that need ${absent.join(', ')}.\n`)
  return true
}
