import { randomUUID } from 'node:crypto'
import type { JsonObject } from '@paddock/plugin-kit/wire/json'
import type { Step } from './next-step'

const USAGE = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 }
const PIECE_LENGTH = 24
/** A long result comes in longer pieces, not in thousands of events. */
const MAX_PIECES = 200

/** A step as a Chat Completions reply. */
export function chatReply({ text, command }: Step, model: string, isStream: boolean): Response {
  const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model }
  const call = command === undefined ? undefined : runCall(command)
  const finishReason = call ? 'tool_calls' : 'stop'

  if (!isStream) {
    const message = { role: 'assistant', content: text, tool_calls: call && [call] }
    const choices = [{ index: 0, message, finish_reason: finishReason }]
    return Response.json({ ...head, object: 'chat.completion', choices, usage: USAGE })
  }

  const deltas = [
    { role: 'assistant' },
    ...piecesOf(text).map((content) => ({ content })),
    ...(call ? [{ tool_calls: [{ index: 0, ...call }] }] : []),
  ]
  const chunks = [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason: finishReason }] },
    { choices: [], usage: USAGE },
  ]
  const events = chunks.map((chunk) => JSON.stringify({ ...head, object: 'chat.completion.chunk', ...chunk }))
  return eventStream([...events, '[DONE]'])
}

function runCall(command: string): JsonObject {
  return {
    id: `call_${randomUUID().replaceAll('-', '')}`,
    type: 'function',
    function: { name: 'run', arguments: JSON.stringify({ command }) },
  }
}

/** Cut between code points, never inside one. */
function piecesOf(text: string): string[] {
  const length = Math.max(PIECE_LENGTH, Math.ceil(text.length / MAX_PIECES))
  return text.match(new RegExp(`.{1,${length}}`, 'gsu')) ?? []
}

function eventStream(events: string[]): Response {
  const body = new ReadableStream<Uint8Array>({
    start: (controller) => {
      for (const data of events) controller.enqueue(Buffer.from(`data: ${data}\n\n`))
      controller.close()
    },
  })
  return new Response(body, { headers: { 'content-type': 'text/event-stream' } })
}
