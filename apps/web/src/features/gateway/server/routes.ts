import { PaddockError } from '@paddock/contracts/errors'
import { idSchema } from '@paddock/contracts/names'
import { GATEWAY_HEADER, NODE_PATHS } from '@paddock/contracts/protocol/handshake'
import { errorReply } from '@paddock/plugin-kit/wire/error-reply'
import { nodeRoute } from '@/features/nodes/server'
import type { Route } from '@/platform/http/routes'
import { callModel } from './call-model'

export const gatewayRoutes: Route[] = [
  nodeRoute('ALL', `${NODE_PATHS.gateway}/:turn/*`, async (c, scope) => {
    const turnId = idSchema.parse(c.req.param('turn'))
    const { pathname, search } = new URL(c.req.url)
    const path = pathname.slice(`${NODE_PATHS.gateway}/${turnId}`.length) + search
    const response = await callModel(c, scope, turnId, path).catch((error: unknown) => {
      if (error instanceof PaddockError) return errorReply(path, error)
      throw error
    })
    response.headers.set(GATEWAY_HEADER, '1')
    // Tells nginx to pass each chunk on at once.
    response.headers.set('x-accel-buffering', 'no')
    return response
  }),
]
