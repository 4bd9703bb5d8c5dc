import { type IncomingMessage, STATUS_CODES, type ServerResponse, request as httpRequest } from 'node:http'
import type { Socket } from 'node:net'
import { type Duplex, pipeline } from 'node:stream'
import { messageOf } from '@paddock/contracts/errors'

const HOP_BY_HOP = ['connection', 'keep-alive', 'proxy-authorization', 'proxy-connection', 'te', 'upgrade']
const TEXT = 'text/plain; charset=utf-8'
const LINGER_MS = 5000

/** Answers a client whose connection is not, or no longer, read as HTTP. */
export function refuseSocket(client: Duplex, status: number, reason: string): void {
  const body = `Paddock: ${reason}\n`
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    `Content-Type: ${TEXT}`,
    `Content-Length: ${Buffer.byteLength(body)}`,
    'Connection: close',
  ]
  // Closing with bytes unread would reset the connection, and the client could lose the reason.
  client.resume().end(`${head.join('\r\n')}\r\n\r\n${body}`)
  const timer = setTimeout(() => client.destroy(), LINGER_MS).unref()
  client.once('close', () => clearTimeout(timer))
}

export function refuseRequest(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, STATUS_CODES[status], { 'content-type': TEXT }).end(`Paddock: ${reason}\n`)
}

/** Either side may finish sending and still receive. A side that breaks off ends both. */
export function splice(client: Duplex, upstream: Socket): void {
  const forward = (from: Duplex, to: Duplex): void => {
    from.pipe(to)
    from.once('close', () => (from.readableEnded && from.writableFinished ? to.end() : to.destroy()))
  }
  forward(client, upstream)
  forward(upstream, client)
}

/** Raw, so that names keep their case and repeated headers stay apart. */
export function endToEndHeaders(message: IncomingMessage, ...alsoDropped: string[]): string[] {
  const named = (message.headers.connection ?? '').toLowerCase().split(/\s*,\s*/)
  // The body's framing stays whatever `Connection` names, or the body would be read as a second request.
  const unframing = named.filter((name) => name !== 'content-length' && name !== 'transfer-encoding')
  const dropped = new Set([...HOP_BY_HOP, ...unframing, ...alsoDropped])
  const raw = message.rawHeaders
  return raw.filter((_, index) => !dropped.has(raw[index - (index % 2)]?.toLowerCase() ?? ''))
}

/** Sends one plain HTTP request over `upstream`, under the name that was judged, and streams the answer. */
export function forwardRequest(
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
  upstream: Socket,
): void {
  const fail = (error: unknown): void => {
    if (response.writableEnded) return
    if (response.headersSent) response.destroy()
    else refuseRequest(response, 502, `${url.host} gave no usable answer (${messageOf(error)}).`)
  }
  response.once('close', () => upstream.destroy())
  const outgoing = httpRequest({
    createConnection: () => upstream,
    method: request.method,
    path: url.pathname + url.search,
    headers: ['Host', url.host, ...endToEndHeaders(request, 'host'), 'Connection', 'close'],
  })
  outgoing.on('error', fail)
  outgoing.on('close', () => response.headersSent || fail('it closed the connection'))
  outgoing.on('response', (answer) => {
    try {
      response
        .writeHead(answer.statusCode ?? 502, endToEndHeaders(answer, 'transfer-encoding'))
        .flushHeaders()
      pipeline(answer, response, () => undefined)
    } catch (error) {
      fail(error)
    }
  })
  request.pipe(outgoing)
}
