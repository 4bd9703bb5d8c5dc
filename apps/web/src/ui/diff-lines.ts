import { structuredPatch } from 'diff'

export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'gap'
  text: string
}

/** Past this many changed lines, finding the shortest diff would freeze the page. */
const MAX_EDITS = 2000
const KINDS: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed', ' ': 'same' }

function whole(kind: DiffLine['kind'], text: string): DiffLine[] {
  if (text === '') return []
  return text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => ({ kind, text: line }))
}

/** The changed lines with three of context. A file that is CRLF throughout reads like any other. */
export function diffLines(oldText: string, newText: string): DiffLine[] {
  const isCrlf = [oldText, newText].every((text) => !/(?<!\r)\n/.test(text))
  const tidy = (text: string): string => (isCrlf ? text.replaceAll('\r\n', '\n') : text)
  const [before, after] = [tidy(oldText), tidy(newText)]

  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_EDITS })
  if (!patch) return [...whole('removed', before), ...whole('added', after)]
  return patch.hunks.flatMap(({ lines }, index) => [
    ...(index > 0 ? whole('gap', '⋯') : []),
    ...lines.map((line) => ({ kind: KINDS[line.charAt(0)] ?? 'gap', text: line.slice(1) })),
  ])
}
