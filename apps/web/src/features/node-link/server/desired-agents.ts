import type { AgentSpecInput } from '@paddock/contracts/agent-spec'
import type { SignedManifest } from '@paddock/contracts/outside-harness'
import type { DesiredAgent } from '@paddock/contracts/protocol/desired-state'
import {
  type PlacedAgent,
  WITH_PLACEMENT,
  blockOn,
  harnessOf,
  sharedModelApi,
  specOf,
  underPolicy,
} from '@/features/agents/server'
import { grantedHosts, grantedUnder } from '@/features/approvals/server'
import type { NodeScope } from '@/features/nodes/server'
import { peopleOf } from '@/features/teams/server'
import { holds } from '@/platform/authz/grants'
import { fromJson } from '@/platform/db/json'
import { providerEntry } from '@/platform/plugins'

/** As stored, not as parsed again: the default of a key that only a newer release knows would stop an older node. */
function specForNode(agent: PlacedAgent): object {
  const { budget: _enforcedHere, ...stored } = fromJson<AgentSpecInput>(agent.spec)
  const { network, model } = underPolicy(specOf(agent), agent.team)
  const { choices: _judgedHere, ...named } = stored.model
  return { ...stored, network, model: { ...named, provider_tools: model.provider_tools } }
}

/** All that a node is told about its agents. No key or secret is in it. */
export async function desiredAgents(scope: NodeScope): Promise<DesiredAgent[]> {
  const { db, actor, plugins } = scope
  const agents = await db.agent.findMany({
    where: { nodeId: actor.id },
    include: { ...WITH_PLACEMENT, approvalRules: true, harness: true },
  })
  const folders = await db.sharedFolder.findMany({ where: { nodeId: actor.id }, orderBy: { path: 'asc' } })
  const personOf = await peopleOf(scope)

  return agents.flatMap((agent) => {
    const { id, name, revision, ownerId, provider, team } = agent
    const spec = specOf(agent)
    const { manifest: kind } = providerEntry(plugins, provider.kind)
    const modelApi = sharedModelApi(harnessOf(plugins, agent), kind)
    if (!modelApi) return []
    const usable = folders.filter(({ grants }) => holds({ ownerId: '', grants }, ownerId, 'use'))
    return {
      id,
      name,
      revision,
      wanted: blockOn(plugins, agent) ? 'stopped' : agent.wanted,
      spec: specForNode(agent),
      modelApi,
      localProvider: provider.onNode
        ? { kind: provider.kind, baseUrl: provider.baseUrl, reserves: true }
        : null,
      gitIdentity: { name: spec.git.name ?? name, email: spec.git.email ?? personOf(ownerId).email },
      grantedHosts: grantedHosts(grantedUnder(team, agent.approvalRules)),
      secrets: agent.secrets.map(({ secret }) => ({
        name: secret.name,
        version: secret.version,
        hosts: secret.hosts,
      })),
      ...(agent.harness && {
        outside: { url: agent.harness.url, signed: fromJson<SignedManifest>(agent.harness.signed) },
      }),
      ...(kind.subscription && { subscription: { ownerId } }),
      ...(ownerId !== agent.node?.ownerId && { folders: usable.map(({ path }) => path) }),
    }
  })
}
