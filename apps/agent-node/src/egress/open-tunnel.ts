import { once } from 'node:events'
import { Agent, type IncomingMessage, ServerResponse, createServer } from 'node:http'
import { createServer as createTlsServer } from 'node:https'
import type { Socket } from 'node:net'
import type { Duplex } from 'node:stream'
import { connect as connectTls } from 'node:tls'
import { PaddockError, messageOf } from '@paddock/contracts/errors'
import { literalAddress } from './addresses'
import { MAX_HEADER_BYTES, type Route, forwardWithSecrets, isWebSocket } from './forward-with-secrets'
import type { Target } from './match-rules'
import type { ProxySecrets } from './proxy-secrets'
import { refuseSocket, splice } from './relay'

/** A connection from the sandbox to a host that a secret is bound to. */
export interface Tunnel {
  target: Target
  client: Duplex
  upstream: Socket
  secrets: ProxySecrets
  /** Another connection to the target, judged afresh, for when the host has closed the last. */
  redial: () => Promise<Socket>
  failed: (reason: string) => void
}

const TLS_HANDSHAKE = 0x16
const HANDSHAKE_MS = 30_000
const REQUEST_LINE = /^[A-Z]{3,20} (?:\/|http:)/

/** The client's first bytes, left unread. Undefined when the host speaks first, or either side ends. */
function peek({ client, upstream }: Tunnel): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    const stops = [client, upstream].map((side) => {
      const heard = (chunk?: unknown): void => {
        for (const stop of stops) stop()
        if (Buffer.isBuffer(chunk)) side.unshift(chunk)
        resolve(side === client && Buffer.isBuffer(chunk) ? chunk : undefined)
      }
      side.on('data', heard).on('end', heard).on('close', heard)
      return (): void => void side.pause().off('data', heard).off('end', heard).off('close', heard)
    })
  })
}

/** Nothing is sent before the host's certificate has passed. */
async function secure(socket: Socket, hostname: string, tunnel: Tunnel): Promise<Socket> {
  const address = literalAddress(hostname)
  const host = address ?? hostname.replace(/\.$/, '')
  const secured = connectTls({
    socket,
    host,
    servername: address ? undefined : host,
    ALPNProtocols: ['http/1.1'],
    // Stated, so that NODE_TLS_REJECT_UNAUTHORIZED in the node's environment cannot turn it off.
    rejectUnauthorized: true,
  }).on('error', () => undefined)
  try {
    await once(secured, 'secureConnect', { signal: AbortSignal.timeout(HANDSHAKE_MS) })
    return secured
  } catch (error) {
    socket.destroy()
    const reason = `The node's TLS connection to ${host} failed (${messageOf(error).trim()}). For a private authority, start the node with NODE_EXTRA_CA_CERTS.`
    tunnel.failed(reason)
    throw new PaddockError('upstream', reason)
  }
}

/** Keeps the connection to the host between requests, for as long as the client keeps its own. */
function createAgent(tunnel: Tunnel, tls: boolean): Agent {
  const unused = [tunnel.upstream]
  tunnel.upstream.allowHalfOpen = false

  async function connect(hostname: string): Promise<Socket> {
    const first = unused.pop()
    const socket = first?.readable ? first : await tunnel.redial()
    socket.allowHalfOpen = false
    return tls ? secure(socket, hostname, tunnel) : socket.resume()
  }
  const agent = Object.assign(new Agent({ keepAlive: true }), {
    createConnection({ host }: { host: string }, done: (error: unknown, socket?: Socket) => void): void {
      connect(host).then((socket) => done(null, socket), done)
    },
  })
  tunnel.client.once('close', () => agent.destroy())
  return agent
}

async function serveHttp(tunnel: Tunnel, tls: boolean): Promise<void> {
  const { target, client, secrets } = tunnel
  const options = { requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES }
  // It never listens, and serves this one connection.
  const server = tls
    ? createTlsServer({
        ...options,
        ...(await secrets.certificateFor(target.host)),
        ALPNProtocols: ['http/1.1'],
      })
    : createServer(options)
  if (client.destroyed) return

  const route: Route = { target, tls, secrets, via: { agent: createAgent(tunnel, tls) } }
  const serve = (request: IncomingMessage, response: ServerResponse): void =>
    forwardWithSecrets(request, response, route)
  server.on('request', serve).on('checkContinue', serve)
  server.on('upgrade', (request: IncomingMessage, socket: Socket, head: Buffer) => {
    socket.on('error', () => socket.destroy())
    if (!isWebSocket(request))
      return refuseSocket(socket, 400, 'A host that has a secret takes HTTP/1.1 and WebSocket only.')
    socket.unshift(head)
    const response = new ServerResponse(request).once('finish', () => socket.resume().end())
    response.shouldKeepAlive = false
    try {
      response.assignSocket(socket)
    } catch {
      // The client did not wait for the answer to its last request.
      return void socket.destroy()
    }
    serve(request, response)
  })
  server.emit('connection', client)
  if (!tls) client.resume()
}

/** Reads the connection as HTTP where a secret may go in. Any other protocol passes as it is, with no swap. */
export async function openTunnel(tunnel: Tunnel): Promise<void> {
  const { target, client, upstream, secrets } = tunnel
  const first = await peek(tunnel)
  if (client.destroyed || upstream.destroyed) {
    for (const side of [client, upstream]) side.destroy()
    return
  }
  if (first?.[0] === TLS_HANDSHAKE) return serveHttp(tunnel, true)
  const isHttp = REQUEST_LINE.test(first?.toString('latin1', 0, 32) ?? '')
  return isHttp && secrets.opens(target, false) ? serveHttp(tunnel, false) : splice(client, upstream)
}
