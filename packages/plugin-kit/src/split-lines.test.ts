import { Readable } from 'node:stream'
import { expect, it } from 'vitest'
import { splitLines } from './split-lines'

it('splits at newlines alone, wherever the bytes are cut', async () => {
  const bytes = [...Buffer.from('"a\u2028b"\n"🐑"\nlast')].map((byte) => Buffer.from([byte]))
  const lines = []
  for await (const line of splitLines(Readable.from(bytes, { objectMode: false }))) lines.push(line)
  expect(lines).toEqual(['"a\u2028b"', '"🐑"', 'last'])
})
