import type { IncomingMessage, RequestListener } from 'node:http'
import type { Duplex } from 'node:stream'
import { type HttpBindings, getRequestListener } from '@hono/node-server'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import { HTTP_STATUS, PaddockError } from '@paddock/contracts/errors'
import { Hono } from 'hono'
import { explainError } from '@/platform/explain-error'
import { checkOrigin } from '@/platform/http/origin'
import { type Upgrade, refuseUpgrade } from '@/platform/http/upgrades'
import type { Platform } from '@/platform/platform'
import type { Dashboard } from './dashboard'
import { routes } from './routes'
import { visitOf, watchedVisit } from './visit'

/** next-auth reads a body whole, and its forms are tiny. */
const MAX_AUTH_BODY = 16 * 1024

export interface HttpApp {
  request: RequestListener
  upgrade: (request: IncomingMessage, socket: Duplex, head: Buffer) => void
}

export function createHttpApp(platform: Platform, dashboard: Dashboard, upgrades: Upgrade[]): HttpApp {
  const { config, log } = platform
  const explain = (cause: unknown, path: string): PaddockError => {
    const error = explainError(cause)
    if (error.code === 'internal') log.error({ err: cause, path }, 'A request failed')
    return error
  }

  const app = new Hono<{ Bindings: HttpBindings }>()
  app.use('/api/*', (c, next) => {
    checkOrigin(c.env.incoming.headers, config.publicUrl)
    return next()
  })
  for (const { method, path, handle } of routes)
    app.on(method, path, (c) => handle(c, watchedVisit(platform, c.env.incoming, c.env.outgoing)))
  app.all('*', async ({ env: { incoming, outgoing }, req }) => {
    const isAuth = req.path.startsWith('/api/auth/')
    if (!isAuth && (req.path.startsWith('/api/') || (req.method !== 'GET' && req.method !== 'HEAD'))) {
      throw new PaddockError('not_found', `There is no ${req.method} ${req.path} on this server.`)
    }
    if (req.method === 'POST' && !(Number(req.header('content-length')) <= MAX_AUTH_BODY)) {
      throw new PaddockError('too_large', 'A sign-in form needs a Content-Length of at most 16 KB.')
    }
    await dashboard.serve(incoming, outgoing, visitOf(platform, incoming).address)
    return RESPONSE_ALREADY_SENT
  })
  app.onError((cause, c) => {
    // A client that hangs up mid-request is nothing for the log.
    const { code, message } =
      c.env.incoming.errored === cause ? explainError(cause) : explain(cause, c.req.path)
    return c.json({ error: { code, message } }, HTTP_STATUS[code])
  })

  async function upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const [path = ''] = (request.url ?? '').split('?')
    socket.on('error', () => socket.destroy())
    try {
      checkOrigin(request.headers, config.publicUrl)
      const handle = upgrades.find((entry) => entry.path === path)?.handle ?? dashboard.upgrade
      if (!handle) throw new PaddockError('not_found', `There is no socket at ${path} on this server.`)
      await handle(request, socket, head, visitOf(platform, request))
    } catch (cause) {
      refuseUpgrade(socket, explain(cause, path))
    }
  }

  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false })
  return { request: (...args) => void listener(...args), upgrade: (...args) => void upgrade(...args) }
}
