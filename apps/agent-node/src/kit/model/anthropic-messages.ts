import { type JsonObject, objectOf, objectsOf } from '@paddock/plugin-kit/wire/json'
import { type Reply, type ScriptFormat, TOKENS } from './script-format'

const SIGNATURE = 'c2NyaXB0ZWQ='

/** Each block as it starts, as it ends up, and the deltas between. */
function blocksOf(
  { thinking, text, call }: Reply,
  id: string,
): { start: object; whole: object; deltas: object[] }[] {
  const use = call && { type: 'tool_use', id: `toolu_${id}`, name: call.tool.name }
  return [
    thinking && {
      start: { type: 'thinking', thinking: '', signature: '' },
      whole: { type: 'thinking', thinking, signature: SIGNATURE },
      deltas: [
        { type: 'thinking_delta', thinking },
        { type: 'signature_delta', signature: SIGNATURE },
      ],
    },
    text && {
      start: { type: 'text', text: '' },
      whole: { type: 'text', text: text.join('') },
      deltas: text.map((piece) => ({ type: 'text_delta', text: piece })),
    },
    call && {
      start: { ...use, input: {} },
      whole: { ...use, input: call.input },
      deltas: [{ type: 'input_json_delta', partial_json: JSON.stringify(call.input) }],
    },
  ].filter((block) => typeof block === 'object')
}

function messageOf(id: string, model: string): JsonObject {
  const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output }
  return { id: `msg_${id}`, type: 'message', role: 'assistant', model, stop_sequence: null, usage }
}

const stopReason = ({ call }: Reply): string => (call ? 'tool_use' : 'end_turn')

export const anthropicMessages: ScriptFormat = {
  hear: (body) => ({
    system: JSON.stringify(body.system ?? ''),
    prompt: JSON.stringify([body.system, body.messages]),
    tools: objectsOf(body.tools).map((tool) => ({
      name: String(tool.name),
      schema: objectOf(tool.input_schema),
    })),
    stream: body.stream === true,
  }),
  whole: (reply, id, model) => ({
    ...messageOf(id, model),
    content: blocksOf(reply, id).map(({ whole }) => whole),
    stop_reason: stopReason(reply),
  }),
  events: (reply, id, model) => [
    { type: 'message_start', message: { ...messageOf(id, model), content: [], stop_reason: null } },
    ...blocksOf(reply, id).flatMap(({ start, deltas }, index) => [
      { type: 'content_block_start', index, content_block: start },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: stopReason(reply), stop_sequence: null },
      usage: { output_tokens: TOKENS.output },
    },
    { type: 'message_stop' },
  ],
}
