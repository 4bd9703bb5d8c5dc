import type { Wanted } from '@paddock/db/client'
import { type AccessView, type AccessViewer, type Halt, haltOf } from '@/features/teams/server'
import { providerEntry } from '@/platform/plugins'
import type { Scope } from '@/platform/scope'
import { type AgentStatus, agentStatus, conditionOf } from './agent-status'
import { type PlacedAgent, specOf } from './find-agent'
import { policyFaults } from './policy'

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
  /** Each thread works in a git worktree of its own. */
  worktrees: boolean
  access: AccessView
  /** An emergency stop on this agent itself. One on its node or team shows in `problem`. */
  halt: Halt | null
  /** The keys of its spec that the team's policy overrides. */
  overridden: string[]
  createdAt: string
}

export function agentView({ plugins }: Scope, accessTo: AccessViewer, agent: PlacedAgent): AgentView {
  const spec = specOf(agent)
  return {
    name: agent.name,
    node: agent.node?.name ?? null,
    harness: spec.harness,
    ...agentStatus(plugins, agent),
    wanted: agent.wanted,
    folder: conditionOf(agent)?.folder ?? null,
    provider: agent.provider.name,
    model: spec.model.name,
    scripted: providerEntry(plugins, agent.provider.kind).manifest.scripted,
    worktrees: spec.git.worktrees ?? false,
    access: accessTo('agent', agent),
    halt: haltOf(agent),
    overridden: policyFaults(spec, undefined, agent.team).map(({ path }) => path),
    createdAt: agent.createdAt.toISOString(),
  }
}
