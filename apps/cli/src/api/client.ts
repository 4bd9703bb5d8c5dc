import type { ApiRouter } from '@paddock/web/api-router'
import { type TRPCClient, createTRPCClient, httpLink } from '@trpc/client'
import type { inferRouterOutputs } from '@trpc/server'
import { findTarget } from './credentials'
import { type Target, notPaddock, request, unreachable } from './request'

export const API_PATH = '/api/trpc'
/** Above the longest that the server itself waits for a node or a provider. */
const TIMEOUT_MS = 60_000

export type Outputs = inferRouterOutputs<ApiRouter>

export interface Server extends Target {
  api: TRPCClient<ApiRouter>
}

export function serverAt(target: Target): Server {
  const link = httpLink<ApiRouter>({
    url: target.url + API_PATH,
    async fetch(url, init) {
      const response = await request(target, url as string, {
        ...init,
        signal: AbortSignal.timeout(TIMEOUT_MS),
      })
      if (!response.headers.get('content-type')?.includes('json'))
        throw notPaddock(target.url, response.status)
      // Read here, so that a reply which breaks off counts as lost too.
      const body: unknown = await response.json().catch((error: unknown) => {
        throw unreachable(target.url, error)
      })
      return { ok: true, json: () => Promise.resolve(body) }
    },
  })
  return { ...target, api: createTRPCClient<ApiRouter>({ links: [link] }) }
}

/** The server that this CLI is signed in to. */
export async function connect(): Promise<Server> {
  return serverAt(await findTarget())
}
