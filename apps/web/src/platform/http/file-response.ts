import { Readable } from 'node:stream'
import contentDisposition from 'content-disposition'

/** Pictures that cannot carry a script. Everything else is a download. */
const SHOWN_INLINE = new Set(['image/png', 'image/jpeg', 'image/gif', 'image/webp'])

/** Serves a file that a user or an agent made, in a way that cannot run as the dashboard. */
export function fileResponse(
  body: Readable,
  file: { name: string; bytes: number; mediaType?: string },
): Response {
  const inlineType = file.mediaType && SHOWN_INLINE.has(file.mediaType) ? file.mediaType : undefined
  return new Response(Readable.toWeb(body) as ReadableStream, {
    headers: {
      'content-type': inlineType ?? 'application/octet-stream',
      'content-length': String(file.bytes),
      'content-disposition': contentDisposition(file.name, { type: inlineType ? 'inline' : 'attachment' }),
      'content-security-policy': "sandbox; default-src 'none'",
      'x-content-type-options': 'nosniff',
      'cache-control': 'private, no-store',
    },
  })
}
