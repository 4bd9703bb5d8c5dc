import type { IncomingMessage } from 'node:http'
import { type Duplex, pipeline } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { PaddockError } from '@paddock/contracts/errors'
import { Agent, type Dispatcher, type buildConnector, upgrade } from 'undici'
import type { Bus } from '../bus/bus'
import type { Cipher } from '../crypto/cipher'
import { acceptUpgrade } from '../http/upgrades'
import { createSpareSockets } from './spare-sockets'

export const PEER_PATH = '/api/peer/socket'
const PEER_PROTOCOL = 'paddock-peer'
const PEER_TICKET_MS = 60_000
const WAIT_FOR_SOCKET_MS = 5000

/**
 * HTTP to machines that only dial out. They keep spare sockets open to whichever server the load balancer
 * picked; a server that has none borrows one from the server that was last offered one.
 */
export interface Relay {
  offer: (key: string, socket: Duplex) => void
  drop: (key: string) => void
  /** Sends a request for `http://<key>/...` down one of that key's sockets. */
  dispatcher: Dispatcher
  lendToPeer: (request: IncomingMessage, socket: Duplex) => void
}

export function createRelay({ bus, cipher, peerUrl }: { bus: Bus; cipher: Cipher; peerUrl: string }): Relay {
  const spares = createSpareSockets()

  async function borrow(key: string): Promise<Duplex | undefined> {
    const [holder] = await bus.recall([`sockets:${key}`])
    if (typeof holder !== 'string' || holder === peerUrl) return undefined
    const until = String(Date.now() + PEER_TICKET_MS)
    const query = new URLSearchParams({
      key,
      until,
      signature: cipher.sign(`${key} ${until}`, PEER_PROTOCOL),
    })
    const options = { protocol: PEER_PROTOCOL, signal: AbortSignal.timeout(WAIT_FOR_SOCKET_MS) }
    return upgrade(`${holder}${PEER_PATH}?${query}`, options).then(
      ({ socket }) => socket,
      () => undefined,
    )
  }

  async function take(key: string): Promise<Duplex> {
    const deadline = Date.now() + WAIT_FOR_SOCKET_MS
    for (let pause = 5; Date.now() < deadline; pause = Math.min(pause * 2, 200)) {
      const socket = spares.take(key) ?? (await borrow(key))
      if (socket) return socket
      await sleep(pause)
    }
    throw new Error('it has no connection open for calls')
  }

  const connect: buildConnector.connector = ({ hostname }, done) => {
    take(hostname).then(
      (socket) => done(null, socket as Parameters<buildConnector.Callback>[1] & Duplex),
      (error: Error) => done(error, null),
    )
  }

  return {
    dispatcher: new Agent({ connect, headersTimeout: 60_000, bodyTimeout: 60_000 }),
    drop: spares.drop,
    offer(key, socket) {
      spares.add(key, socket)
      bus.remember(`sockets:${key}`, peerUrl, 120_000)
    },
    lendToPeer(request, peer) {
      const {
        key = '',
        until = '',
        signature = '',
      } = Object.fromEntries(new URL(request.url ?? '', peerUrl).searchParams)
      if (!cipher.verify(signature, `${key} ${until}`, PEER_PROTOCOL) || Number(until) < Date.now()) {
        throw new PaddockError(
          'unauthenticated',
          'Only another Paddock server with the same secret key may ask this.',
        )
      }
      const spare = spares.take(key)
      if (!spare) throw new PaddockError('unavailable', 'No socket is spare.')
      acceptUpgrade(peer, PEER_PROTOCOL)
      pipeline(peer, spare, peer, () => {})
    },
  }
}
