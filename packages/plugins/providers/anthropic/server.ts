import { definePlugin } from '@paddock/plugin-kit/define-plugin'
import type { Provider, ProviderHost } from '@paddock/plugin-kit/provider'
import { versionedRoot } from '@paddock/plugin-kit/wire/api-root'
import { anthropicMessages } from '@paddock/plugin-kit/wire/formats/anthropic-messages'
import { objectOf, objectsOf, textOf } from '@paddock/plugin-kit/wire/json'
import { listModelPages, type ModelPages } from '@paddock/plugin-kit/wire/list-models'
import { relayCalls } from '@paddock/plugin-kit/wire/relay-call'
import type { Upstream } from '@paddock/plugin-kit/wire/upstream'

const upstream: Upstream = {
  root: (access) => versionedRoot(access, 'v1'),
  keyHeaders: (key) => ({ 'x-api-key': key }),
  defaultHeaders: { 'anthropic-version': '2023-06-01' },
}

const pages: ModelPages = {
  query: (cursor) => `?limit=1000${cursor ? `&after_id=${encodeURIComponent(cursor)}` : ''}`,
  read: (reply) => {
    const page = objectOf(reply)
    if (!Array.isArray(page.data)) return undefined
    const models = objectsOf(page.data).flatMap((model) => {
      const id = textOf(model.id)
      return id ? [{ id, title: textOf(model.display_name) }] : []
    })
    return { models, next: page.has_more ? textOf(page.last_id) : undefined }
  },
}

export default definePlugin((host: ProviderHost): Provider => ({
  admit: relayCalls(host, upstream, [anthropicMessages]),
  listModels: listModelPages(host, upstream, pages),
}))
