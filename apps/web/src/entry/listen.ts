import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo, Socket } from 'node:net'
import { PaddockError, systemCodeOf } from '@paddock/contracts/errors'
import { refuseUpgrade } from '@/platform/http/upgrades'
import type { HttpApp } from './http-app'

const STARTING = new PaddockError('unavailable', 'The server is starting. Try again in a moment.')

const WHILE_STARTING: HttpApp = {
  request(_request, response) {
    const error = { code: STARTING.code, message: STARTING.message }
    response
      .writeHead(503, { 'content-type': 'application/json', 'retry-after': '1' })
      .end(JSON.stringify({ error }))
  },
  upgrade: (_request, socket) =>
    refuseUpgrade(
      socket.on('error', () => socket.destroy()),
      STARTING,
    ),
}

export interface Listener {
  port: number
  /** Until this is called, everything is answered with 503; `/healthz` is, until `isReady` says so too. */
  serve: (app: HttpApp, isReady: () => boolean) => void
  close: () => void
}

/** Takes the port first, so that a taken one is reported before anything slow has been started. */
export async function listen(host: string, port: number): Promise<Listener> {
  let app = WHILE_STARTING
  let isReady = (): boolean => false
  const sockets = new Set<Socket>()
  // A large upload may be slow, and a proxy expects its idle connections to outlast a minute.
  const server = createServer({ requestTimeout: 3_600_000, keepAliveTimeout: 65_000 }, (request, response) =>
    (request.url === '/healthz' && !isReady() ? WHILE_STARTING : app).request(request, response),
  )
  server.on('upgrade', (...args) => app.upgrade(...args))
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))))

  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw explainListenFailure(error, host, port)
  })
  return {
    port: (server.address() as AddressInfo).port,
    serve(...given) {
      ;[app, isReady] = given
    },
    close() {
      server.close()
      for (const socket of sockets) socket.destroy()
    },
  }
}

function explainListenFailure(error: unknown, host: string, port: number): unknown {
  switch (systemCodeOf(error)) {
    case 'EADDRINUSE':
      return new PaddockError(
        'conflict',
        `Port ${port} is taken by another program. Stop that, or pick another port with --port.`,
      )
    case 'EACCES':
      return new PaddockError(
        'forbidden',
        `This user may not listen on port ${port}. Pick one above 1023 with --port.`,
      )
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
      return new PaddockError(
        'invalid',
        `${host} is not an address of this machine. Give --host one that is, or 0.0.0.0 for all.`,
      )
    default:
      return error
  }
}
