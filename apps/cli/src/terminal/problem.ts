import type { Problem } from '@paddock/contracts/errors'

/** The command has a line of its own, so that it can be copied. */
export function problemText({ cause, cure, command }: Omit<Problem, 'code'>): string {
  return `${cause} ${cure}${command ? `\n  ${command}` : ''}`
}

/** Leaves a word as it is when no shell would read anything into it. */
export function shellWord(word: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}
