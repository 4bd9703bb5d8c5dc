import { createOpenAI } from '@ai-sdk/openai'
import { modelFetch } from '../model-fetch'
import type { OpenWire } from '../wire'

export const openWire: OpenWire = ({ url, key, name, maxOutputTokens }) => {
  const model = createOpenAI({ baseURL: `${url}/v1`, apiKey: key, fetch: modelFetch }).responses(name)
  return {
    contextWindow: 200_000,
    stream: (call, promptCacheKey) =>
      model.doStream({
        ...call,
        maxOutputTokens,
        // This API is strict by default, which turns optional inputs into required ones.
        tools: call.tools?.map((tool) => ({ ...tool, strict: false })),
        // With nothing stored, the provider package asks a reasoning model for its reasoning in encrypted form.
        providerOptions: { openai: { store: false, promptCacheKey } },
      }),
  }
}
