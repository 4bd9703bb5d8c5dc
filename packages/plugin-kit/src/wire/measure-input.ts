import { createHash, randomUUID } from 'node:crypto'
import type { CallInput, InputPiece } from '@paddock/contracts/model'
import { type JsonObject, isObject, objectOf, objectsOf, textOf } from './json'

/** The model's or a tool's own data, where a file's id or a data URL is only text. */
const OPAQUE = new Set(['input', 'input_schema', 'arguments', 'args', 'response', 'parameters'])
/** Content that the provider holds or fetches, or that unpacks to any length. */
const UNSEEN = /^(?:file_?(?:id|uri|url|data)|input_audio)$/i
/** History that the provider keeps. It can grow while the request that names it stays the same. */
const KEPT_HISTORY = new Set(['previous_response_id', 'conversation', 'cachedContent'])

/** An upper bound: no tokenizer makes more than one token of a byte. Infinite where bytes say nothing. */
function mostTokens(value: unknown, imageTokens: number, field = ''): number {
  if (typeof value === 'string' && /url$/i.test(field) && value.startsWith('data:'))
    return value.startsWith('data:image/') ? imageTokens : Infinity
  if (value && UNSEEN.test(field) && (typeof value === 'string' || field === 'input_audio')) return Infinity
  if (typeof value !== 'object' || value === null || OPAQUE.has(field))
    return Buffer.byteLength(JSON.stringify(value) ?? '')

  if (isObject(value)) {
    if (value.type === 'item_reference') return Infinity
    const mediaType = textOf(value.media_type ?? value.mimeType ?? value.mime_type)
    if (mediaType && typeof value.data === 'string' && !mediaType.startsWith('text/'))
      return mediaType.startsWith('image/') ? imageTokens : Infinity
  }
  // The names of fields count too: they stand in for the tokens that a provider puts around each part.
  return Object.entries(value).reduce(
    (sum, [name, inner]) => sum + Buffer.byteLength(name) + mostTokens(inner, imageTokens, name),
    0,
  )
}

function isTrimmed({ context_management: management, truncation, transforms, plugins }: JsonObject): boolean {
  const edits = Array.isArray(management) ? objectsOf(management) : objectsOf(objectOf(management).edits)
  return edits.some((edit) => edit.keep !== 'all') || truncation === 'auto' || Boolean(transforms ?? plugins)
}

/** Cuts a request into its messages, tools and settings, so that those an earlier call had can be told apart. */
export function measureInput(body: JsonObject, imageTokens: number): CallInput {
  let longCache = false
  const pieces = Object.entries(body).flatMap(([field, value]): InputPiece[] => {
    if (KEPT_HISTORY.has(field) && value) return [{ hash: randomUUID(), tokens: null }]
    return (Array.isArray(value) ? value : [value]).map((piece: unknown) => {
      const json = JSON.stringify(piece) ?? ''
      longCache ||= json.includes('"ttl":"1h"')
      const tokens = mostTokens(piece, imageTokens)
      // A deferred tool is counted only once it has been loaded.
      const hash = json.includes('"defer_loading":true')
        ? randomUUID()
        : createHash('sha256').update(field).update(json).digest('base64url').slice(0, 16)
      return { hash, tokens: Number.isFinite(tokens) ? tokens : null }
    })
  })
  return { pieces, longCache, trimmed: isTrimmed(body) }
}
