import { createGoogleGenerativeAI } from '@ai-sdk/google'
import { modelFetch } from '../model-fetch'
import type { OpenWire } from '../wire'

export const openWire: OpenWire = ({ url, key, name, maxOutputTokens }) => {
  const model = createGoogleGenerativeAI({ baseURL: `${url}/v1beta`, apiKey: key, fetch: modelFetch })(name)
  return {
    contextWindow: 1_000_000,
    stream: (call) => model.doStream({ ...call, maxOutputTokens }),
  }
}
