import type { Problem } from '@paddock/contracts/errors'
import type { AgentCondition } from '@paddock/contracts/protocol/desired-state'
import type { Agent } from '@paddock/db/client'
import { offlineWords } from '@/features/nodes/server'
import { fromJson } from '@/platform/db/json'
import type { PlacedAgent } from './find-agent'

export interface AgentStatus {
  /** `starting` and `stopping` last until the node has taken the latest change. */
  status: 'starting' | 'ready' | 'stopping' | 'stopped' | 'failed' | 'offline'
  /** Set for `failed` and `offline`. */
  problem: Problem | null
}

export function conditionOf(agent: Pick<Agent, 'condition'>): AgentCondition | null {
  return fromJson<AgentCondition | null>(agent.condition)
}

export function agentStatus(agent: PlacedAgent): AgentStatus {
  const { node, wanted, revision } = agent
  if (!node) {
    const cure = 'Apply its spec again with another node. Its files stay on the old machine.'
    return { status: 'failed', problem: { code: 'node_revoked', cause: 'Its node was revoked.', cure } }
  }
  const condition = conditionOf(agent)
  const current = condition?.revision === revision ? condition : null
  if (current?.state === 'stopped') return { status: 'stopped', problem: null }
  if (!node.online)
    return { status: 'offline', problem: { code: 'node_offline', ...offlineWords(node.name) } }
  if (!current || current.state === 'preparing') {
    return { status: wanted === 'running' ? 'starting' : 'stopping', problem: null }
  }
  return { status: current.state, problem: current.problem }
}
