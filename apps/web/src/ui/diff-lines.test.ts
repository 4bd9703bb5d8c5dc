import { expect, test } from 'vitest'
import { diffLines } from './diff-lines'

test('a CRLF file gives the same lines as an LF one', () => {
  const expected = [
    { kind: 'same', text: 'a' },
    { kind: 'removed', text: 'b' },
    { kind: 'added', text: 'c' },
  ]
  expect(diffLines('a\nb\n', 'a\nc\n')).toEqual(expected)
  expect(diffLines('a\r\nb\r\n', 'a\r\nc\r\n')).toEqual(expected)
})

test('a change of line endings shows', () => {
  expect(diffLines('a\n', 'a\r\n')).toContainEqual({ kind: 'added', text: 'a\r' })
})

test('a rewrite too large to compare still shows every line', () => {
  const lines = (word: string) => Array.from({ length: 3000 }, (_, n) => `${word} ${n}\n`).join('')
  const diff = diffLines(lines('old'), lines('new'))
  expect(diff).toHaveLength(6000)
  expect(diff.at(-1)).toEqual({ kind: 'added', text: 'new 2999' })
})
