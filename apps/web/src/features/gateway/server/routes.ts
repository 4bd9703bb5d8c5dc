import { PaddockError } from '@paddock/contracts/errors'
import { LIMITS } from '@paddock/contracts/limits'
import type { CallOutcome } from '@paddock/contracts/model'
import { idSchema } from '@paddock/contracts/names'
import { GATEWAY_HEADER, NODE_PATHS } from '@paddock/contracts/protocol/handshake'
import { errorReply } from '@paddock/plugin-kit/wire/error-reply'
import { specOf } from '@/features/agents/server'
import { type NodeScope, nodeRoute } from '@/features/nodes/server'
import { accessTo } from '@/features/providers/server'
import { recordUsage } from '@/features/usage/server'
import { limitedText } from '@/platform/http/limited-body'
import type { Route, RouteContext } from '@/platform/http/routes'
import { loadProvider } from '@/platform/plugins'

/** The only place where a provider's key meets a harness's request. */
async function callModel(c: RouteContext, scope: NodeScope, turnId: string, path: string): Promise<Response> {
  const nodeId = scope.actor.id
  const turn = await scope.db.turn.findUnique({
    // `sent` too: a harness's first call can overtake the event that says its turn has started.
    where: { id: turnId, nodeId, state: { in: ['sent', 'running'] }, stopRequestedAt: null },
    include: { agent: { include: { provider: true } } },
  })
  if (turn?.agent.nodeId !== nodeId || turn.agent.wanted !== 'running') {
    throw new PaddockError('forbidden', 'Models can be called only during a turn, and this one has ended.')
  }
  const { provider } = turn.agent
  if (provider.onNode)
    throw new PaddockError('forbidden', `Provider ${provider.name} is called by its node, not by the server.`)

  const { model } = specOf(turn.agent)
  const body = await limitedText(c, LIMITS.modelCallBytes, 'A model call')
  const call = (await loadProvider(scope.plugins, provider.kind)).admit(
    { method: c.req.method, path, headers: c.req.raw.headers, body },
    { models: [model.name], providerTools: model.provider_tools },
  )
  const settle = (outcome: CallOutcome): Promise<void> =>
    recordUsage(scope, turn, outcome, new Date()).catch((err: unknown) => {
      scope.log.error({ err, turn: turn.id, outcome }, 'A model call could not be recorded')
    })
  const access = accessTo(scope, provider)
  return call.send({ access, maxOutputTokens: model.max_output_tokens, signal: c.req.raw.signal, settle })
}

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
