import { once } from 'node:events'
import {
  type ClientRequest,
  type IncomingMessage,
  type RequestOptions,
  request as httpRequest,
} from 'node:http'
import { request as httpsRequest } from 'node:https'
import { Readable } from 'node:stream'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { PaddockError, errorCodeSchema, systemCodeOf } from '@paddock/contracts/errors'
import { CUT_OFF_MS, GATEWAY_HEADER } from '@paddock/contracts/protocol/handshake'
import { z } from 'zod'

/** A node's server, and its credential there. */
export interface Server {
  url: string
  credential: string
}

export interface ServerRequest extends Pick<RequestOptions, 'method' | 'signal' | 'agent' | 'timeout'> {
  headers?: Record<string, string>
  body?: Buffer | string | Readable
}

/** On `node:http`, because loading `fetch` would cost an idle node a tenth of its memory. */
export function startRequest(
  { url, credential }: Server,
  path: string,
  { body, headers, ...options }: ServerRequest,
): ClientRequest {
  const send = url.startsWith('https:') ? httpsRequest : httpRequest
  const request = send(url + path, {
    ...options,
    headers: { ...headers, authorization: `Bearer ${credential}` },
  })
  if (body instanceof Readable) body.on('error', (error) => request.destroy(error)).pipe(request)
  else request.end(body)
  return request
}

export async function requestServer(
  server: Server,
  path: string,
  options: ServerRequest,
): Promise<IncomingMessage> {
  // Later faults surface on the reply, so the request needs no more than a listener.
  const request = startRequest(server, path, options).on('error', () => {})
  const [reply] = (await once(request, 'response')) as [IncomingMessage]
  return reply
}

/** A failure that took this long came after the server had the request, which may have been paid for. */
const SLOW_FAILURE_MS = 1000
/** One is a server that died mid-call. More are something on the way that gives up on slow replies. */
const MAX_SLOW_FAILURES = 2

/** Trying again would not help, and for a model call would cost money each time. */
export class GaveUpError extends PaddockError {}

/** The same, but while the server is restarting or out of reach it waits and tries again. */
export async function requestPatiently(
  server: Server,
  path: string,
  options: ServerRequest & { body?: Buffer | string; signal: AbortSignal },
): Promise<IncomingMessage> {
  const deadline = Date.now() + CUT_OFF_MS
  let slowFailures = 0
  for (let pause = 50; Date.now() < deadline; pause = Math.min(pause * 2, 2000)) {
    const started = Date.now()
    let wasReached = true
    const reply = await requestServer(server, path, options).catch((error: unknown) => {
      wasReached = systemCodeOf(error) === 'ECONNRESET'
      return null
    })
    const isAway = [502, 503, 504].includes(reply?.statusCode ?? 503) && !reply?.headers[GATEWAY_HEADER]
    if (reply && !isAway) return reply
    reply?.resume()

    if (wasReached && Date.now() - started > SLOW_FAILURE_MS) slowFailures += 1
    if (reply?.statusCode === 504 || slowFailures > MAX_SLOW_FAILURES) {
      throw new GaveUpError(
        'upstream',
        "A proxy in front of the server gave up waiting for the reply. Raise its timeout (nginx's proxy_read_timeout).",
      )
    }
    await sleep(pause, undefined, { signal: options.signal })
  }
  throw new GaveUpError(
    'unavailable',
    'The server did not answer for ten minutes. Check it, and any proxy in front of it.',
  )
}

const refusalSchema = z.object({
  error: z.object({ code: errorCodeSchema, message: z.string() }),
})

/** The server's own words if it gave any. A status alone may be a proxy's, so it is never taken as final. */
export async function refusalIn(reply: IncomingMessage): Promise<PaddockError> {
  const refusal = refusalSchema.safeParse(await json(reply).catch(() => null)).data?.error
  if (refusal) return new PaddockError(refusal.code, refusal.message)
  const redirect = reply.headers.location ? `, pointing to ${reply.headers.location}` : ''
  return new PaddockError(
    'unavailable',
    `Something other than Paddock answered, with status ${reply.statusCode}${redirect}. Check the URL, and any proxy in front of the server.`,
  )
}
