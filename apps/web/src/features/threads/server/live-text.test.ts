import fc from 'fast-check'
import { expect, it } from 'vitest'
import { createLiveText } from './live-text'

const chunk = (offset: number, text: string) => ({
  threadId: 't',
  turnId: 'turn',
  part: 'p',
  kind: 'assistant' as const,
  offset,
  text,
})
const stored = (text: string) => ({
  type: 'assistant_message' as const,
  part: 'p',
  text,
  seq: 1,
  at: '',
  turn: 'turn',
})

it('gives a reader each character once and in order, whichever chunks are lost, repeated or late', () => {
  const whole = 'The quick brown fox jumps over the lazy dog.'
  const span = fc.tuple(fc.nat(whole.length), fc.nat(12))
  fc.assert(
    fc.property(fc.array(span), fc.array(span), (before, after) => {
      const text = createLiveText()
      const accept = ([start, length]: [number, number]) =>
        text.accept([chunk(start, whole.slice(start, start + length))])
      const events = [...before.flatMap(accept), ...text.finish(stored(whole)), ...after.flatMap(accept)]
      expect(events.map((event) => event.text).join('')).toBe(whole)
      expect(events.every((event) => whole.startsWith(event.text, event.offset))).toBe(true)
      expect(text.hasGap()).toBe(false)
    }),
    { seed: 5 },
  )
})

it('holds a chunk that is early until the draft fills the gap', () => {
  const text = createLiveText()
  expect([text.accept([chunk(5, ' world')]), text.hasGap()]).toEqual([[], true])
  expect(text.accept([chunk(0, 'hello')]).map((event) => event.text)).toEqual(['hello', ' world'])
  expect(text.hasGap()).toBe(false)
})
