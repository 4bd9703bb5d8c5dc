import fc from 'fast-check'
import { expect, it } from 'vitest'
import { createRedactor, redactText } from './redact-key'

// Few letters, so that keys overlap themselves and texts nearly match.
const keys = fc.string({ unit: fc.constantFrom('x', 'y', '/'), minLength: 8, maxLength: 12 })
const cases = keys.chain((key) => {
  const pieces = [key, key.slice(0, -1), key.slice(3), encodeURIComponent(key), 'x', 'y', ' ', 'é', '🙂']
  return fc.record({
    key: fc.constant(key),
    text: fc.string({ unit: fc.constantFrom(...pieces), maxLength: 20 }),
    sizes: fc.array(fc.integer({ min: 1, max: 15 }), { minLength: 1 }),
  })
})

it('masks the key wherever the chunks are cut, and changes nothing else', () => {
  const property = fc.property(cases, ({ key, text, sizes }) => {
    const bytes = Buffer.from(text)
    const redactor = createRedactor(key)
    const chunks = []
    for (let at = 0; at < bytes.length;) {
      const size = sizes[chunks.length % sizes.length]!
      chunks.push(redactor.push(bytes.subarray(at, at + size)))
      at += size
    }
    const output = Buffer.concat([...chunks, redactor.flush()]).toString()
    expect(output).not.toContain(key)
    expect(output).toBe(text.replaceAll(key, '[redacted]').replaceAll(encodeURIComponent(key), '[redacted]'))
  })
  fc.assert(property, { seed: 20261225, numRuns: 1000 })
})

it('holds back only what could start the key', () => {
  const redactor = createRedactor('sk-0123456789')
  const push = (text: string) => Buffer.from(redactor.push(Buffer.from(text))).toString()
  expect(['plain\n', 'a task', '-01', 'x'].map(push)).toEqual(['plain\n', 'a ta', '', 'sk-01x'])
})

it('leaves a short placeholder alone', () => {
  expect(redactText('run ollama serve', 'ollama')).toBe('run ollama serve')
})
