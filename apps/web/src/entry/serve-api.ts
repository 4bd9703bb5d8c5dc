import { isPaddockError } from '@paddock/contracts/errors'
import { LIMITS } from '@paddock/contracts/limits'
import { fetchRequestHandler } from '@trpc/server/adapters/fetch'
import { getWSConnectionHandler } from '@trpc/server/adapters/ws'
import { type WebSocket, WebSocketServer } from 'ws'
import { accountChannel } from '@/features/accounts/server'
import type { Visit } from '@/platform/authz/authorize'
import { keepAlive } from '@/platform/http/keep-alive'
import { limitedText } from '@/platform/http/limited-body'
import { openRoute } from '@/platform/http/routes'
import type { Upgrade } from '@/platform/http/upgrades'
import { logUnforeseen } from '@/platform/trpc-errors'
import { apiRouter } from './api-router'

const ENDPOINT = '/api/trpc'
const MAX_BATCH = 50
const SIGNED_OUT = 4401
/** In case the wake-up that announces a revocation is lost. */
const RECHECK_MS = 30_000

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
      const { user } = await visit.identify()
      wss.handleUpgrade(request, socket, head, (webSocket) => {
        const onError = logUnforeseen(visit.platform.log)
        getWSConnectionHandler({ wss, router: apiRouter, createContext: () => ({ visit }), onError })(
          webSocket,
          request,
        )
        keepAlive(webSocket)
        void closeWhenSignedOut(webSocket, visit, user.id)
      })
    },
  }
}

async function closeWhenSignedOut(socket: WebSocket, visit: Visit, userId: string): Promise<void> {
  const closed = new Promise((resolve) => socket.once('close', resolve))
  const check = (): void =>
    void visit.identify().catch((error: unknown) => {
      if (isPaddockError(error)) socket.close(SIGNED_OUT)
    })
  const timer = setInterval(check, RECHECK_MS)
  const unsubscribe = await visit.platform.bus.subscribe(accountChannel(userId), check)
  await closed
  clearInterval(timer)
  unsubscribe()
}
