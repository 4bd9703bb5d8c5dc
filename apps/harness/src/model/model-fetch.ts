import { Readable } from 'node:stream'
import { post } from '../post'

/** Long enough for a model that thinks in silence, and for a route that waits out a server's restart. */
const SILENCE_MS = 10 * 60_000

/** The part of `fetch` that the provider packages use: a JSON POST to a URL given as a string. */
export const modelFetch: typeof fetch = async (url, init) => {
  const reply = await post(url as string, {
    headers: init?.headers as Record<string, string>,
    body: init?.body as string,
    signal: init?.signal ?? undefined,
    silenceMs: SILENCE_MS,
  })
  return new Response(Readable.toWeb(reply) as ReadableStream<Uint8Array>, {
    status: reply.statusCode,
    headers: reply.headers as Record<string, string>,
  })
}
