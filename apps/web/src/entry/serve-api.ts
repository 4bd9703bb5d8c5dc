import { API_CLOSE_CODES } from '@paddock/contracts/access'
import { LIMITS } from '@paddock/contracts/limits'
import { fetchRequestHandler } from '@trpc/server/adapters/fetch'
import { getWSConnectionHandler } from '@trpc/server/adapters/ws'
import { WebSocketServer } from 'ws'
import { watchAccess } from '@/platform/authz/watch-access'
import { keepAlive } from '@/platform/http/keep-alive'
import { limitedText } from '@/platform/http/limited-body'
import { openRoute } from '@/platform/http/routes'
import type { Upgrade } from '@/platform/http/upgrades'
import { logUnforeseen } from '@/platform/trpc-errors'
import { apiRouter } from './api-router'

const ENDPOINT = '/api/trpc'
const MAX_BATCH = 50
/** How long a client gets to answer a close, before its socket is cut and its subscriptions with it. */
const CLOSE_MS = 500

export const apiRoute = openRoute(
  'ALL',
  `${ENDPOINT}/*`,
  'each procedure names its own guard',
  async (c, visit) => {
    const { method, url, headers, signal } = c.req.raw
    const body = method === 'POST' ? await limitedText(c, LIMITS.requestBytes, 'A request') : undefined
    return fetchRequestHandler({
      endpoint: ENDPOINT,
      req: new Request(url, { method, headers, body, signal }),
      router: apiRouter,
      maxBatchSize: MAX_BATCH,
      createContext: () => ({ visit }),
      onError: logUnforeseen(visit.platform.log),
      responseMeta: () => ({ headers: { 'cache-control': 'no-store' } }),
    })
  },
)

/** The same API over one WebSocket, which is open only to a sign-in, and only for as long as that lasts. */
export function apiUpgrade(): Upgrade {
  const wss = new WebSocketServer({ noServer: true, maxPayload: LIMITS.requestBytes })
  return {
    path: ENDPOINT,
    async handle(request, socket, head, visit) {
      const caller = await visit.identify()
      wss.handleUpgrade(request, socket, head, (webSocket) => {
        const onError = logUnforeseen(visit.platform.log)
        getWSConnectionHandler({ wss, router: apiRouter, createContext: () => ({ visit }), onError })(
          webSocket,
          request,
        )
        keepAlive(webSocket)
        const unwatch = watchAccess(visit, caller, (how) => {
          webSocket.close(API_CLOSE_CODES[how])
          setTimeout(() => webSocket.terminate(), CLOSE_MS)
        })
        webSocket.once('close', unwatch)
      })
    },
  }
}
