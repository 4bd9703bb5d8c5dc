import { expect, it } from 'vitest'
import { googleGenerate } from './formats/google-generate'
import { openAiChat } from './formats/openai-chat'
import { MAX_MESSAGE_LENGTH, meterReply } from './meter-reply'

const chat = openAiChat('max_tokens')

it('reads usage that follows the last choice, a byte at a time, with CRLF and no final blank line', () => {
  const meter = meterReply(chat, true)
  const events = [
    '{"choices":[{"finish_reason":"stop"}]}',
    '{"usage":{"prompt_tokens":4,"completion_tokens":2}}',
  ]
  const text = `: ping\r\n\r\ndata: ${events.join('\r\n\r\ndata: ')}`
  for (const byte of Buffer.from(text)) meter.feed(Uint8Array.of(byte))
  expect(meter.finish()).toBe(true)
  expect(meter.usage()).toMatchObject({ inputTokens: 4, outputTokens: 2 })
})

it.each(['[DONE]', '{"error":{"message":"Overloaded"}}'])('takes %s for an end, with no usage', (data) => {
  const meter = meterReply(chat, true)
  meter.feed(Buffer.from(`data: ${data}\n\n`))
  expect([meter.finish(), meter.usage()]).toEqual([true, null])
})

it("reads Google's stream when it is one JSON array", () => {
  const meter = meterReply(googleGenerate, false)
  meter.feed(Buffer.from(JSON.stringify([1, 5].map((n) => ({ usageMetadata: { candidatesTokenCount: n } })))))
  expect(meter.finish()).toBe(true)
  expect(meter.usage()?.outputTokens).toBe(5)
})

it.each([true, false])('refuses a message too long to hold (stream: %s)', (isStream) => {
  const chunk = Buffer.from(`data: ${'x'.repeat(MAX_MESSAGE_LENGTH + 1)}`)
  expect(() => meterReply(chat, isStream).feed(chunk)).toThrow('over 32 MB')
})
