import { type JsonObject, objectOf, objectsOf } from '@paddock/plugin-kit/wire/json'
import { type OfferedTool, type Reply, type ScriptFormat, TOKENS } from './script-format'

function toolsIn(tools: unknown, namespace?: string): OfferedTool[] {
  return objectsOf(tools).flatMap((tool) =>
    tool.type === 'namespace'
      ? toolsIn(tool.tools, String(tool.name))
      : { name: String(tool.name), namespace, schema: objectOf(tool.parameters) },
  )
}

/** Each item of the output as it starts, as it ends up, and the events between. */
function itemsOf(
  { thinking, text, call }: Reply,
  id: string,
): { start: JsonObject; whole: JsonObject; events: JsonObject[] }[] {
  const reasoning = { type: 'reasoning', id: `rs_${id}` }
  const message = { type: 'message', id: `msg_${id}`, role: 'assistant' }
  const use = {
    type: 'function_call',
    id: `fc_${id}`,
    call_id: `call_${id}`,
    name: call?.tool.name,
    namespace: call?.tool.namespace,
  }
  const part = (said: string): object => ({ type: 'output_text', text: said, annotations: [] })
  return [
    thinking && {
      start: { ...reasoning, summary: [] },
      whole: {
        ...reasoning,
        summary: [{ type: 'summary_text', text: thinking }],
        encrypted_content: 'c2NyaXB0ZWQ=',
      },
      events: [
        {
          type: 'response.reasoning_summary_part.added',
          summary_index: 0,
          part: { type: 'summary_text', text: '' },
        },
        { type: 'response.reasoning_summary_text.delta', summary_index: 0, delta: thinking },
        { type: 'response.reasoning_summary_text.done', summary_index: 0, text: thinking },
        {
          type: 'response.reasoning_summary_part.done',
          summary_index: 0,
          part: { type: 'summary_text', text: thinking },
        },
      ],
    },
    text && {
      start: { ...message, status: 'in_progress', content: [] },
      whole: { ...message, status: 'completed', content: [part(text.join(''))] },
      events: [
        { type: 'response.content_part.added', content_index: 0, part: part('') },
        ...text.map((delta) => ({ type: 'response.output_text.delta', content_index: 0, delta })),
        { type: 'response.output_text.done', content_index: 0, text: text.join('') },
        { type: 'response.content_part.done', content_index: 0, part: part(text.join('')) },
      ],
    },
    call && {
      start: { ...use, status: 'in_progress', arguments: '' },
      whole: { ...use, status: 'completed', arguments: JSON.stringify(call.input) },
      events: [
        { type: 'response.function_call_arguments.delta', delta: JSON.stringify(call.input) },
        { type: 'response.function_call_arguments.done', arguments: JSON.stringify(call.input) },
      ],
    },
  ].filter((item) => typeof item === 'object')
}

function whole(reply: Reply, id: string, model: string): JsonObject {
  return {
    id: `resp_${id}`,
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    model,
    status: 'completed',
    output: itemsOf(reply, id).map((item) => item.whole),
    usage: {
      input_tokens: TOKENS.input,
      output_tokens: TOKENS.output,
      total_tokens: TOKENS.input + TOKENS.output,
    },
  }
}

export const openAiResponses: ScriptFormat = {
  hear: (body) => ({
    system: JSON.stringify([
      body.instructions,
      objectsOf(body.input).filter(({ role }) => role === 'system' || role === 'developer'),
    ]),
    prompt: JSON.stringify([body.instructions, body.input]),
    tools: [body, ...objectsOf(body.input)].flatMap(({ tools }) => toolsIn(tools)),
    stream: body.stream === true,
  }),
  whole,
  events: (reply, id, model) =>
    [
      { type: 'response.created', response: { ...whole({}, id, model), status: 'in_progress', usage: null } },
      ...itemsOf(reply, id).flatMap((item, index) => [
        { type: 'response.output_item.added', output_index: index, item: item.start },
        ...item.events.map((event) => ({ ...event, output_index: index, item_id: item.start.id })),
        { type: 'response.output_item.done', output_index: index, item: item.whole },
      ]),
      { type: 'response.completed', response: whole(reply, id, model) },
    ].map((event, index) => ({ ...event, sequence_number: index })),
}
