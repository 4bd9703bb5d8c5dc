/** Leaves a word as it is when no shell would read anything into it. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

/** The command to paste on the node's machine. */
export function lendCommand(...words: string[]): string {
  return ['paddock', 'node', 'lend', ...words.map(shellQuote)].join(' ')
}
