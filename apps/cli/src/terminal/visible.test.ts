import fc from 'fast-check'
import { expect, test } from 'vitest'
import { visible, visibleExactly, visibleJson, visibleLine } from './visible'

test('spells out what a terminal would obey', () => {
  expect(visible('a\u001b[2Jb\u009bc\rd\u202ee\u0007\u007f')).toBe(
    String.raw`a\u001b[2Jb\u009bc\u000dd\u202ee\u0007\u007f`,
  )
})

test('leaves ordinary text alone', () => {
  expect(visible('é\tשלום 👨‍👩‍👧\r\nnext')).toBe('é\tשלום 👨‍👩‍👧\nnext')
})

test('a cell stays on its line', () => {
  expect(visibleLine('a\nb\tc')).toBe(String.raw`a\nb c`)
})

test('text to approve also shows what has no width', () => {
  expect(visibleExactly('r\u200bm\u{e0041}\r\n')).toBe(`${String.raw`r\u200bm\udb40\udc41\u000d`}\n`)
})

test('JSON holds no raw control, and parses to the same value', () => {
  const unit = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\u009b', '\u202e', '\u2028', '\\'))
  fc.assert(
    fc.property(fc.array(unit), (parts) => {
      const json = visibleJson({ text: parts.join('') })
      expect(json).not.toMatch(/[\p{Cc}\p{Bidi_Control}\u2028]/u)
      expect(JSON.parse(json)).toEqual({ text: parts.join('') })
    }),
    { seed: 1 },
  )
})
