import { type JsonObject, objectOf, objectsOf, textOf } from '@paddock/plugin-kit/wire/json'
import type { RunEvent } from './messages'

function textIn({ content }: JsonObject, kind: 'text' | 'thinking' = 'text'): string {
  return objectsOf(content)
    .flatMap((block) => (block.type === kind ? (textOf(block[kind]) ?? []) : []))
    .join('\n')
}

/** Reads one of OpenClaw's agent events. Most say nothing that a thread shows. */
export function readEvent(stream: string, data: JsonObject): RunEvent | undefined {
  const delta = textOf(data.delta)
  const callId = String(data.toolCallId)
  switch (stream) {
    case 'thinking':
      return delta ? { type: 'thought', delta } : undefined
    case 'assistant':
      return delta && !data.replace
        ? { type: 'text', delta }
        : { type: 'rewritten', text: textOf(data.text) ?? '' }
    case 'tool':
      if (data.phase === 'start')
        return { type: 'called', callId, tool: String(data.name), input: objectOf(data.args) }
      if (data.phase !== 'result') return undefined
      return { type: 'returned', callId, ok: !data.isError, output: textIn(objectOf(data.result)) }
    case 'lifecycle':
      if (data.phase === 'start') return { type: 'started' }
      return data.phase === 'error'
        ? { type: 'failed', reason: textOf(data.error) ?? 'Its run failed.' }
        : undefined
    default:
      return undefined
  }
}

/** Reads a message that is about to be stored. Only there is the text before a tool call whole, with its line breaks. */
export function readStored(message: JsonObject): RunEvent | undefined {
  if (message.role !== 'assistant') return undefined
  return {
    type: 'replied',
    text: textIn(message),
    thinking: textIn(message, 'thinking'),
    stopReason: String(message.stopReason),
    error: textOf(message.errorMessage),
  }
}
