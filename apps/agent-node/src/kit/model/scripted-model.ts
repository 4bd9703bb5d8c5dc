import { randomBytes } from 'node:crypto'
import { ReadableStream as WebStream } from 'node:stream/web'
import type { ModelApi } from '@paddock/contracts/model'
import { type JsonObject, objectOf } from '@paddock/plugin-kit/wire/json'
import { anthropicMessages } from './anthropic-messages'
import { googleGenerate } from './google-generate'
import { openAiChat } from './openai-chat'
import { openAiResponses } from './openai-responses'
import { type Heard, type Reply, type ScriptFormat, TOKENS } from './script-format'

const FORMATS: Record<ModelApi, ScriptFormat> = {
  'anthropic-messages': anthropicMessages,
  'openai-responses': openAiResponses,
  'openai-chat': openAiChat,
  'google-generate': googleGenerate,
}

async function* stream(events: (JsonObject | string)[], { text, hold }: Reply): AsyncGenerator<Uint8Array> {
  let waits = hold
  for (const event of events) {
    const data = typeof event === 'string' ? event : JSON.stringify(event)
    const name = typeof event === 'object' && typeof event.type === 'string' ? `event: ${event.type}\n` : ''
    yield Buffer.from(`${name}data: ${data}\n\n`)
    if (!text?.[0] || !data.includes(JSON.stringify(text[0]))) continue
    await waits
    waits = undefined
  }
}

/** Answers one request as a provider would, with the reply that `script` picks. Nothing goes over a network. */
export function answerAsScripted(
  api: ModelApi,
  { url, body, model }: { url: string; body: string; model: string },
  script: (heard: Heard) => Reply,
): Response {
  if (/count_?tokens/i.test(url))
    return Response.json({ input_tokens: TOKENS.input, totalTokens: TOKENS.input })
  const format = FORMATS[api]
  const heard = { ...format.hear(objectOf(JSON.parse(body)), url), text: body }
  const reply = script(heard)
  const id = randomBytes(12).toString('hex')
  if (!heard.stream) return Response.json(format.whole(reply, id, model))
  return new Response(WebStream.from(stream(format.events(reply, id, model), reply)) as ReadableStream, {
    headers: { 'content-type': 'text/event-stream' },
  })
}
