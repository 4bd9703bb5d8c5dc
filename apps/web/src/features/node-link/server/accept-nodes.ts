import type { IncomingMessage } from 'node:http'
import { LIMITS } from '@paddock/contracts/limits'
import { CLOSE_CODES, DIAL_PROTOCOL, NODE_PATHS } from '@paddock/contracts/protocol/handshake'
import { getWSConnectionHandler } from '@trpc/server/adapters/ws'
import { type WebSocket, WebSocketServer } from 'ws'
import { type NodeScope, type NodeSignal, authenticateNode, nodeChannel } from '@/features/nodes/server'
import { bearerToken } from '@/platform/http/bearer'
import { keepAlive } from '@/platform/http/keep-alive'
import { type Upgrade, acceptUpgrade } from '@/platform/http/upgrades'
import type { Defer, Platform } from '@/platform/platform'
import { logUnforeseen } from '@/platform/trpc-errors'
import type { Link } from './link'
import { linkRouter } from './link-router'
import { VOUCH_MS, markOffline, vouchFor } from './presence'

/** The two kinds of socket that a node dials: its one link, and spares on which the server calls it. */
export function acceptNodes(platform: Platform, defer: Defer): Upgrade[] {
  const { bus, log, relay } = platform
  const wss = new WebSocketServer({ noServer: true, maxPayload: LIMITS.requestBytes })
  const links = new Set<Link>()
  const warn = (err: unknown): void => log.warn({ err }, 'A node’s presence could not be written')
  const authenticate = (request: IncomingMessage): Promise<NodeScope> =>
    authenticateNode(platform, bearerToken(request.headers))

  async function serveLink(socket: WebSocket, request: IncomingMessage, scope: NodeScope): Promise<void> {
    const link: Link = { scope, epoch: 0 }
    const closed = new Promise((resolve) => socket.once('close', resolve))
    links.add(link)
    keepAlive(socket)
    getWSConnectionHandler({
      wss,
      router: linkRouter,
      createContext: () => ({ link }),
      onError: logUnforeseen(log),
    })(socket, request)

    const unsubscribe = await bus.subscribe(nodeChannel(scope.actor.id), (message) => {
      const signal = message as NodeSignal | undefined
      if (signal === 'revoked') socket.close(CLOSE_CODES.revoked)
      if (typeof signal !== 'object' || link.epoch === 0 || signal.epoch <= link.epoch) return
      // A daemon's abandoned hello can be stored after its next one. It should then connect again, not stop.
      socket.close(signal.instance === link.instance ? undefined : CLOSE_CODES.superseded)
    })
    await closed
    unsubscribe()
    if (links.delete(link)) await markOffline(link).catch(warn)
  }

  const vouching = setInterval(() => void vouchFor(platform, [...links]).catch(warn), VOUCH_MS)
  defer(async () => {
    clearInterval(vouching)
    const open = [...links]
    links.clear()
    for (const socket of wss.clients) socket.terminate()
    await Promise.all(open.map((link) => markOffline(link).catch(warn)))
  })

  return [
    {
      path: NODE_PATHS.link,
      async handle(request, socket, head) {
        const scope = await authenticate(request)
        wss.handleUpgrade(request, socket, head, (webSocket) => void serveLink(webSocket, request, scope))
      },
    },
    {
      path: NODE_PATHS.dial,
      async handle(request, socket) {
        const { actor } = await authenticate(request)
        acceptUpgrade(socket, DIAL_PROTOCOL)
        relay.offer(actor.id, socket)
      },
    },
  ]
}
