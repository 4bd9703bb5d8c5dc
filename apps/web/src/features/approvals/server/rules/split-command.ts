/** Redirections that touch no file. */
const HARMLESS_REDIRECT = /(?:\d?>&[12]|(?:\d|&)?>>?[ \t]*\/dev\/null|<[ \t]*\/dev\/null)(?=$|[ \t\n;&|])/y
/** Even in quotes, since some of the shell's own commands expand their arguments once more. */
const SUBSTITUTION = /`|\$[({[]/

function isHarmlessRedirect(line: string, index: number): boolean {
  HARMLESS_REDIRECT.lastIndex = index
  return startsWord(line, index) && HARMLESS_REDIRECT.test(line)
}

/**
 * The simple commands in a shell line, or null if it does anything more than run them: substitution,
 * subshells, redirection to a file, a comment, an open quote. No pattern may allow such a line, because
 * its text does not show all that it would do.
 */
export function splitCommand(line: string): string[] | null {
  if (SUBSTITUTION.test(line)) return null
  const parts: string[] = []
  let part = ''
  let quote = ''
  for (let index = 0; index < line.length; index += 1) {
    const char = line.charAt(index)
    if (quote !== "'" && char === '\\') {
      if (line[index + 1] === '\n') return null
      part += line.slice(index, index + 2)
      index += 1
    } else if (!quote && char === '$' && /['"]/.test(line.charAt(index + 1))) {
      return null
    } else if (quote || char === "'" || char === '"') {
      if (!quote) quote = char
      else if (char === quote) quote = ''
      part += char
    } else if (isHarmlessRedirect(line, index)) {
      index = HARMLESS_REDIRECT.lastIndex - 1
    } else if ('<>()'.includes(char) || (char === '#' && startsWord(line, index))) {
      return null
    } else if (';&|\n'.includes(char)) {
      parts.push(part)
      part = ''
    } else if (!' \t'.includes(char) || !startsWord(line, index)) {
      part += char === '\t' ? ' ' : char
    }
  }
  return quote ? null : [...parts, part].map((command) => command.trim()).filter(Boolean)
}

function startsWord(line: string, index: number): boolean {
  return index === 0 || ' \t\n;&|'.includes(line.charAt(index - 1))
}

/** For deny rules: every piece of a line that might be run as a command, quoted or substituted ones too. */
export function possibleCommands(line: string): string[] {
  const pieces = line.replaceAll(/\\\n|["'\\]/g, '').split(/[;&|\n(){}`]/)
  return [line, ...pieces].flatMap((piece) => {
    const words = piece.trim().split(/\s+/)
    const start = words.findIndex(
      (word) => !/^(?:\w+=.*|!|if|then|else|do|time|exec|env|command|nohup|sudo)$/.test(word),
    )
    const [program = '', ...rest] = words.slice(Math.max(start, 0))
    return [words.join(' '), [program.slice(program.lastIndexOf('/') + 1), ...rest].join(' ')]
  })
}
