import type { Wanted } from '@paddock/db/client'
import { providerEntry } from '@/platform/plugins'
import type { Scope } from '@/platform/scope'
import { type AgentStatus, agentStatus, conditionOf } from './agent-status'
import { type PlacedAgent, specOf } from './find-agent'

export interface AgentView extends AgentStatus {
  name: string
  /** Null once its node has been revoked. */
  node: string | null
  harness: string
  wanted: Wanted
  /** On the node. Null until the node has said. */
  folder: string | null
  provider: string
  model: string
  /** Its provider is a script and not a model. */
  scripted: boolean
  createdAt: string
}

export function agentView({ plugins }: Scope, agent: PlacedAgent): AgentView {
  const { harness, model } = specOf(agent)
  return {
    name: agent.name,
    node: agent.node?.name ?? null,
    harness,
    ...agentStatus(agent),
    wanted: agent.wanted,
    folder: conditionOf(agent)?.folder ?? null,
    provider: agent.provider.name,
    model: model.name,
    scripted: providerEntry(plugins, agent.provider.kind).manifest.scripted,
    createdAt: agent.createdAt.toISOString(),
  }
}
