import type { DesiredAgent } from '@paddock/contracts/protocol/desired-state'
import { sharedModelApi, specOf } from '@/features/agents/server'
import { grantedHosts } from '@/features/approvals/server'
import type { NodeScope } from '@/features/nodes/server'
import { fromJson } from '@/platform/db/json'

/** All that a node is told about its agents. No key is in it. */
export async function desiredAgents({ db, actor, plugins }: NodeScope): Promise<DesiredAgent[]> {
  const agents = await db.agent.findMany({
    where: { nodeId: actor.id },
    include: { provider: true, approvalRules: true },
  })
  const owners = await db.member.findMany({
    where: { userId: { in: agents.map(({ ownerId }) => ownerId) } },
    select: { userId: true, user: { select: { email: true } } },
  })
  return agents.flatMap((agent) => {
    const { id, name, revision, wanted, provider } = agent
    const spec = specOf(agent)
    const modelApi = sharedModelApi(plugins, spec.harness, provider.kind)
    if (!modelApi) return []
    const ownerEmail = owners.find(({ userId }) => userId === agent.ownerId)?.user.email ?? ''
    return {
      id,
      name,
      revision,
      wanted,
      // As stored: the default of a key that only a newer release knows would stop an older node.
      spec: fromJson<object>(agent.spec),
      modelApi,
      localProvider: provider.onNode ? { kind: provider.kind, baseUrl: provider.baseUrl } : null,
      gitIdentity: { name: spec.git.name ?? name, email: spec.git.email ?? ownerEmail },
      grantedHosts: grantedHosts(agent.approvalRules.map(({ rule }) => rule)),
    }
  })
}
