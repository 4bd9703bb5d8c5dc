const PIECE = /'([^']*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|\\(.)|([^ '"\\]+)| /gs
const SYSTEM_SHELL = /^(?:\/usr)?\/bin\/(?:ba|z)?sh$/

/** Undoes the quoting with which Codex joins a command's words. One word may mix several kinds. */
function wordsOf(joined: string): string[] {
  const words: string[] = []
  let word = ''
  for (const [piece, single, double, escaped, plain] of joined.matchAll(PIECE)) {
    if (piece === ' ') {
      words.push(word)
      word = ''
    } else word += single ?? double?.replaceAll(/\\([$`"\\])/g, '$1') ?? escaped ?? plain
  }
  return [...words, word]
}

/** The line that the model wrote, which is what rules match. Any other program stays in view. */
export function commandLine(joined: string): string {
  const [shell = '', flag = '', line, ...more] = wordsOf(joined)
  const isWrapped = SYSTEM_SHELL.test(shell) && /^-l?c$/.test(flag) && more.length === 0
  return isWrapped && line !== undefined ? line : joined
}

/** The one form that codex-acp unwraps to exactly this line. */
export function wrapForAdapter(line: string): string {
  return `sh -c "${line.replaceAll(/[$`"\\]/g, '\\$&')}"`
}
