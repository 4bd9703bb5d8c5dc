import type { CallPart, Message } from '../model/wire'
import type { Image } from '../tools/image'
import type { Said } from './entry'

type Result = Extract<Said, { type: 'result' }>

/** The context as messages. Results are recorded as they finish, and sent in the order of their calls. */
export function toPrompt(context: Said[]): Message[] {
  const results = new Map(context.flatMap((said) => (said.type === 'result' ? [[said.callId, said]] : [])))

  return context.flatMap((said): Message[] => {
    if (said.type === 'user') return [userMessage(said.text, said.images)]
    if (said.type === 'result') return []
    const answered = said.content.flatMap((call) => {
      const result = call.type === 'tool-call' && results.get(call.toolCallId)
      return result ? [{ call, result }] : []
    })
    // Providers want an object as a call's input, even where the model wrote something else.
    const content = said.content.map((part) =>
      part.type === 'tool-call' && typeof part.input === 'string' ? { ...part, input: {} } : part,
    )
    return [{ role: 'assistant', content }, ...resultMessages(answered)]
  })
}

function resultMessages(answered: { call: CallPart; result: Result }[]): Message[] {
  if (answered.length === 0) return []
  const results: Message = {
    role: 'tool',
    content: answered.map(({ call: { toolCallId, toolName }, result }) => ({
      type: 'tool-result',
      toolCallId,
      toolName,
      output: { type: result.failed ? 'error-text' : 'text', value: result.text },
    })),
  }
  // Chat Completions takes no image in a tool's result. Every format takes one in a user message.
  const images = answered.flatMap(({ result }) => result.images ?? [])
  return images.length === 0
    ? [results]
    : [results, userMessage('The images from the tool results above:', images)]
}

function userMessage(text: string, images: Image[]): Message {
  const files = images.map(({ data, mediaType }) => ({ type: 'file' as const, data, mediaType }))
  return { role: 'user', content: [{ type: 'text', text }, ...files] }
}
