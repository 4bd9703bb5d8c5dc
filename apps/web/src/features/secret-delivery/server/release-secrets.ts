import { PaddockError, describeProblem } from '@paddock/contracts/errors'
import { idSchema } from '@paddock/contracts/names'
import type { ReleasedSecret } from '@paddock/contracts/protocol/desired-state'
import { NODE_PATHS } from '@paddock/contracts/protocol/handshake'
import { WITH_PLACEMENT, blockOn } from '@/features/agents/server'
import { type NodeScope, nodeRoute } from '@/features/nodes/server'
import { openValue } from '@/features/secrets/server'
import { announce } from '@/platform/announce'
import { audit } from '@/platform/audit'
import type { Route } from '@/platform/http/routes'

/** The only way that a value leaves the server: to the node of an agent that names it and may run. */
function releaseSecrets(scope: NodeScope, agentId: string): Promise<ReleasedSecret[]> {
  return scope.transact(async (tx) => {
    const agent = await tx.db.agent.findUnique({
      where: { id: agentId, nodeId: tx.actor.id, wanted: 'running' },
      include: WITH_PLACEMENT,
    })
    if (!agent) throw new PaddockError('not_found', 'This node runs no such agent.')
    const block = blockOn(tx.plugins, agent)
    if (block) throw new PaddockError('forbidden', describeProblem(block))

    const secrets = agent.secrets.map(({ secret }) => secret)
    for (const { name } of secrets) await audit(tx, 'secret.release', name, { agent: agent.name })
    await tx.db.secret.updateMany({
      where: { id: { in: secrets.map(({ id }) => id) } },
      data: { lastUsedAt: new Date() },
    })
    announce(tx, 'secrets')
    return secrets.map((secret) => {
      const { name, version, hosts } = secret
      return { name, version, hosts, value: openValue(tx.cipher, secret) }
    })
  })
}

export const secretRoutes: Route[] = [
  nodeRoute('POST', `${NODE_PATHS.secrets}/:agent`, async (c, scope) =>
    c.json(await releaseSecrets(scope, idSchema.parse(c.req.param('agent'))), 200, {
      'cache-control': 'no-store',
    }),
  ),
]
