import { createWriteStream } from 'node:fs'
import { mkdir, readFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { pathToFileURL } from 'node:url'
import type { ContentBlock } from '@agentclientprotocol/sdk'
import { NODE_PATHS } from '@paddock/contracts/protocol/handshake'
import type { Attachment } from '@paddock/contracts/thread-events'
import { type Server, refusalIn, requestPatiently } from '../link/server-http'
import { ATTACHMENTS_DIR } from '../sandbox/places'
import type { Turn } from './turn'
import type { Running } from './wake-thread'

const IMAGE_TYPES = new Set(['image/png', 'image/jpeg', 'image/gif', 'image/webp'])
/** As base64 this is 5 MB, the most that every provider takes. A larger image goes as a file only. */
const MAX_INLINE_IMAGE = 3.75 * 1024 * 1024

/** Fetches a message's attachments into the thread's sandbox, and returns the message as ACP content. */
export async function buildPrompt(
  server: Server,
  turn: Turn,
  running: Pick<Running, 'attachments' | 'process'>,
  takesImages: boolean,
): Promise<ContentBlock[]> {
  const { text, attachments } = turn.origin

  async function fetchAttachment({ id, name, mediaType, bytes }: Attachment): Promise<ContentBlock[]> {
    const reply = await requestPatiently(server, `${NODE_PATHS.attachments}/${id}?turn=${turn.id}`, {
      signal: turn.signal,
    })
    if (reply.statusCode !== 200)
      throw new Error(`The attachment ${name} did not arrive. ${(await refusalIn(reply)).message}`)
    const folder = join(running.attachments, id)
    const file = join(folder, basename(name))
    await mkdir(folder, { recursive: true })
    await pipeline(reply, createWriteStream(file))

    const inside = join(ATTACHMENTS_DIR, id, basename(name))
    const uri = pathToFileURL(running.process.locate?.(inside) ?? inside).href
    const link: ContentBlock = { type: 'resource_link', name, uri, mimeType: mediaType, size: bytes }
    if (!takesImages || !IMAGE_TYPES.has(mediaType) || bytes > MAX_INLINE_IMAGE) return [link]
    return [link, { type: 'image', mimeType: mediaType, data: await readFile(file, 'base64') }]
  }

  const files = await Promise.all(attachments.map(fetchAttachment))
  return [...(text.trim() ? [{ type: 'text', text } as const] : []), ...files.flat()]
}
