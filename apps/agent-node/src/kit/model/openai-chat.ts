import { type JsonObject, objectOf, objectsOf } from '@paddock/plugin-kit/wire/json'
import { type Reply, type ScriptFormat, TOKENS } from './script-format'

const USAGE = {
  prompt_tokens: TOKENS.input,
  completion_tokens: TOKENS.output,
  total_tokens: TOKENS.input + TOKENS.output,
}

function callsOf({ call }: Reply, id: string): object[] | undefined {
  const named = call && { name: call.tool.name, arguments: JSON.stringify(call.input) }
  return named && [{ index: 0, id: `call_${id}`, type: 'function', function: named }]
}

function envelope(object: string, id: string, model: string): JsonObject {
  return { id: `chatcmpl-${id}`, object, created: Math.floor(Date.now() / 1000), model }
}

const finishReason = ({ call }: Reply): string => (call ? 'tool_calls' : 'stop')

export const openAiChat: ScriptFormat = {
  hear: (body) => ({
    system: JSON.stringify(
      objectsOf(body.messages).filter(({ role }) => role === 'system' || role === 'developer'),
    ),
    prompt: JSON.stringify(body.messages),
    tools: objectsOf(body.tools)
      .map((tool) => objectOf(tool.function))
      .map(({ name, parameters }) => ({ name: String(name), schema: objectOf(parameters) })),
    stream: body.stream === true,
  }),
  whole(reply, id, model) {
    const message = {
      role: 'assistant',
      content: reply.text?.join('') ?? null,
      reasoning_content: reply.thinking,
      tool_calls: callsOf(reply, id),
    }
    return {
      ...envelope('chat.completion', id, model),
      choices: [{ index: 0, message, finish_reason: finishReason(reply) }],
      usage: USAGE,
    }
  },
  events(reply, id, model) {
    const chunk = envelope('chat.completion.chunk', id, model)
    const deltas = [
      { role: 'assistant' },
      ...(reply.thinking ? [{ reasoning_content: reply.thinking }] : []),
      ...(reply.text ?? []).map((content) => ({ content })),
      ...(reply.call ? [{ tool_calls: callsOf(reply, id) }] : []),
    ]
    return [
      ...deltas.map((delta) => ({ ...chunk, choices: [{ index: 0, delta, finish_reason: null }] })),
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: finishReason(reply) }] },
      { ...chunk, choices: [], usage: USAGE },
      '[DONE]',
    ]
  },
}
