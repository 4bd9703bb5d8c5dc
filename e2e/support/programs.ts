import { findProgram } from '../../scripts/setup/find-program.mjs'

export { findProgram }

/** For `skipIf`. A laptop skips, and says what for; CI must have everything, so there it throws. */
export function missing(...programs: string[]) {
  const absent = programs.filter((name) => !findProgram(name))
  if (absent.length === 0) return false
  if (process.env.CI) throw new Error(`CI must have ${absent.join(', ')}.`)
  process.stderr.write(`Skipping tests that need ${absent.join(', ')}.\n`)
  return true
}
