import { openAiRoot } from './api-root'
import { type JsonObject, objectOf, objectsOf, textOf } from './json'
import type { ModelPages } from './list-models'
import type { Upstream } from './upstream'

export const openAiUpstream: Upstream = {
  root: openAiRoot,
  keyHeaders: (key) => ({ authorization: `Bearer ${key}` }),
}

/** The list comes whole, in one page. */
export const openAiModelPages: ModelPages = {
  query: () => '',
  read: (reply) => {
    // Some servers send the bare list, and Ollama sends null for an empty one.
    const list = Array.isArray(reply) ? reply : objectOf(reply).data
    if (!Array.isArray(list) && list !== null) return undefined
    const models = objectsOf(list)
      .filter(canChat)
      .flatMap((model) => {
        const id = textOf(model.id)
        return id ? [{ id, title: textOf(model.name) ?? textOf(model.display_name) }] : []
      })
    return { models }
  },
}

/** OpenAI's own list does not say. OpenRouter's and Mistral's do, each in its own way. */
function canChat(model: JsonObject): boolean {
  const outputs = objectOf(model.architecture).output_modalities
  if (Array.isArray(outputs)) return outputs.includes('text')
  return objectOf(model.capabilities).completion_chat !== false
}
