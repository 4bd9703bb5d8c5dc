import { EventEmitter, once } from 'node:events'
import { text } from 'node:stream/consumers'
import { serve } from './model'

/** What a call should do. It travels in the request's `metadata`. */
export interface Behaviour {
  /** Output tokens, as far as the call's limit allows. */
  output?: number
  /** The share of the input that was read from the cache. The rest is written to it. */
  cached?: number
  /** `hold` waits for `release` after the first event; `cut` breaks off there; `silent` reports no usage. */
  mode?: 'hold' | 'cut' | 'silent' | 'refuse'
}

/** A Messages API that bills as a real one does: by what it is sent, at four bytes a token, and up to `max_tokens`. */
export async function startMeteredModel() {
  const holds = new EventEmitter().setMaxListeners(0)
  const received: Record<string, unknown>[] = []
  const server = await serve(async (request, response) => {
    const body = await text(request)
    const call = JSON.parse(body)
    received.push(call)
    const { output = 10, cached, mode }: Behaviour = call.metadata ?? {}
    if (mode === 'refuse') return response.writeHead(529).end('{"error":{"message":"Overloaded"}}')

    const input = Math.ceil(body.length / 4)
    const read = Math.floor(input * (cached ?? 0))
    const usage =
      cached === undefined
        ? { input_tokens: input }
        : { input_tokens: 0, cache_read_input_tokens: read, cache_creation_input_tokens: input - read }
    const event = (type: string, data: object) =>
      `event: ${type}\ndata: ${JSON.stringify({ type, ...(mode !== 'silent' && data) })}\n\n`
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.write(event('message_start', { message: { usage: { ...usage, output_tokens: 1 } } }))
    if (mode === 'cut') return response.end()
    if (mode === 'hold') await once(holds, 'release')
    return response.end(
      event('message_delta', { usage: { output_tokens: Math.min(output, call.max_tokens) } }) +
        event('message_stop', {}),
    )
  })
  return {
    ...server,
    received,
    holding: () => holds.listenerCount('release'),
    release: () => void holds.emit('release'),
  }
}
