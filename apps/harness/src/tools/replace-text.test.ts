import fc from 'fast-check'
import { expect, test } from 'vitest'
import { replaceText } from './replace-text'

const replace = (file: string | Uint8Array, oldText: string, newText: string, all = false) =>
  replaceText(Buffer.from(file), { oldText, newText, all }).after

test.each([
  ['\ufeffa\r\né\r\nc', 'a\né', '$&\ny\nz', '\ufeff$&\r\ny\r\nz\r\nc'],
  ['a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['a\r\nb\nc\r\n', 'b', 'x\r\ny', 'a\r\nx\ny\nc\r\n'],
])('edits %j and leaves the rest alone', (file, oldText, newText, after) => {
  expect(replace(file, oldText, newText).toString()).toBe(after)
})

test('keeps the bytes of a file that is not UTF-8, and will not mix encodings in it', () => {
  const file = Buffer.from('café = 1', 'latin1')
  expect(replace(file, '1', '2')).toEqual(Buffer.from('café = 2', 'latin1'))
  expect(() => replace(file, '1', 'é')).toThrow('not UTF-8')
})

test('wants exactly one match', () => {
  expect(() => replace('aaa', 'aa', 'b')).toThrow('more than once')
  expect(() => replace('aaa', 'c', 'b')).toThrow('not in the file')
})

test('treats a CRLF file as it treats the same file with LF', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '🙂'), minLength: 1 })
  const crlf = (plain: string) => plain.replaceAll('\n', '\r\n')
  fc.assert(
    fc.property(text, text, text, (around, oldText, newText) => {
      fc.pre(oldText !== newText)
      const file = `${around}${oldText}${around}\n`
      expect(replace(crlf(file), oldText, newText, true).toString()).toBe(
        crlf(file.replaceAll(oldText, newText)),
      )
    }),
    { seed: 1, numRuns: 500 },
  )
})
