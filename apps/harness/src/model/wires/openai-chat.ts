import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { modelFetch } from '../model-fetch'
import type { OpenWire } from '../wire'

const OPENAI_MODEL = /^(gpt-\d|o\d)/

export const openWire: OpenWire = ({ url, key, name, maxOutputTokens }) => {
  const model = createOpenAICompatible({
    name: 'chat',
    baseURL: `${url}/v1`,
    apiKey: key,
    fetch: modelFetch,
    includeUsage: true,
  }).chatModel(name)
  return {
    contextWindow: 128_000,
    stream(call, cacheKey) {
      // OpenAI's reasoning models refuse `max_tokens`; other servers may refuse the fields that OpenAI added.
      if (!OPENAI_MODEL.test(name)) return model.doStream({ ...call, maxOutputTokens })
      const chat = { max_completion_tokens: maxOutputTokens, prompt_cache_key: cacheKey }
      return model.doStream({ ...call, providerOptions: { chat } })
    },
  }
}
