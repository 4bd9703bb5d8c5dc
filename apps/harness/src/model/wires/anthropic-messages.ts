import { createAnthropic } from '@ai-sdk/anthropic'
import { modelFetch } from '../model-fetch'
import type { Message, OpenWire } from '../wire'

export const openWire: OpenWire = ({ url, key, name, maxOutputTokens }) => {
  const model = createAnthropic({ baseURL: `${url}/v1`, apiKey: key, fetch: modelFetch })(name)
  return {
    contextWindow: 200_000,
    stream: (call) => model.doStream({ ...call, maxOutputTokens, prompt: withBreakpoints(call.prompt) }),
  }
}

/**
 * Marks the system prompt (which covers the tools), the end of this request and the end of the one before.
 * The API looks back only 20 blocks from a mark for a cached prefix, and one step can add more than that.
 */
function withBreakpoints(prompt: Message[]): Message[] {
  const previousEnd = prompt.findLastIndex((message) => message.role === 'assistant') - 1
  const marked = [0, previousEnd, prompt.length - 1]
  const providerOptions = { anthropic: { cacheControl: { type: 'ephemeral' } } }
  return prompt.map((message, index) => (marked.includes(index) ? { ...message, providerOptions } : message))
}
