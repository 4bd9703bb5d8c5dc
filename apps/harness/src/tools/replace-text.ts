import { isAscii, isUtf8 } from 'node:buffer'

interface Replacement {
  oldText: string
  newText: string
  all: boolean
}

/**
 * Works on bytes, held one to a character, so that everything outside a match stays exactly as it was.
 * A line break matches in either style; new ones take the style of the line on which the match starts.
 */
export function replaceText(
  before: Buffer,
  { oldText, newText, all }: Replacement,
): { after: Buffer; count: number } {
  if (before.includes(0)) throw new Error('The file is binary or UTF-16. Change it with a command.')
  if (!isUtf8(before) && !isAscii(Buffer.from(oldText + newText))) {
    throw new Error(
      'The file is not UTF-8, so only ASCII text can be edited in it. Use a command for the rest.',
    )
  }
  const original = before.toString('latin1')
  const needle = asBytes(oldText)
  const replacement = asBytes(newText)
  if (needle === replacement) throw new Error('old_string and new_string are the same.')

  const plain = original.replaceAll('\r\n', '\n')
  const between = plain.split(needle)
  const count = between.length - 1
  if (count === 0)
    throw new Error('old_string is not in the file. Read the file again and copy the text exactly.')
  if (!all && plain.indexOf(needle) !== plain.lastIndexOf(needle)) {
    throw new Error(
      'old_string is in the file more than once. Include more of the text around it, or set replace_all.',
    )
  }

  let at = 0
  /** Takes from the original as much as `length` characters of the plain text stand for. */
  function take(length: number): string {
    const start = at
    for (let taken = 0; taken < length; taken++) at += original.startsWith('\r\n', at) ? 2 : 1
    return original.slice(start, at)
  }

  const lastBreak = original.lastIndexOf('\n')
  let lineEnd = -1
  const pieces = between.map((kept, index) => {
    const piece = take(kept.length)
    if (index === count) return piece
    if (lineEnd < at) lineEnd = at > lastBreak ? lastBreak : original.indexOf('\n', at)
    take(needle.length)
    return piece + (original[lineEnd - 1] === '\r' ? replacement.replaceAll('\n', '\r\n') : replacement)
  })
  return { after: Buffer.from(pieces.join(''), 'latin1'), count }
}

function asBytes(text: string): string {
  return Buffer.from(text.replaceAll('\r\n', '\n')).toString('latin1')
}
