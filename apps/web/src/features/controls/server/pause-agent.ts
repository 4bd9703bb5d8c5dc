import { refreshAgents } from '@/features/agents/server'
import { type Halt, haltOf } from '@/features/teams/server'
import { endTurns } from '@/features/turns/server'
import { announce } from '@/platform/announce'
import { audit } from '@/platform/audit'
import type { NodeActor } from '@/platform/authz/actors'
import { toJson } from '@/platform/db/json'
import type { Transaction } from '@/platform/scope'

/**
 * A restored server is sent its nodes' events again, and may have lost the resume that followed one.
 * Dropping an old pause is safe: a node keeps the agent cut off, and tells it again, while the pause holds there.
 */
const MAX_AGE_MS = 15 * 60_000

/** Puts an emergency stop, which the owner can lift, on an agent of this node. The caller holds the team's lock. */
export async function pauseAgent(
  tx: Transaction<NodeActor>,
  { agentId, reason }: { agentId: string; reason: string },
  at: Date,
): Promise<void> {
  if (Date.now() - at.getTime() > MAX_AGE_MS) return
  const where = { id: agentId, nodeId: tx.actor.id }
  const agent = await tx.db.agent.findUnique({ where, select: { name: true, halt: true } })
  // A stop that is there stays as it is: it may be an admin's.
  if (!agent || haltOf(agent)) return
  const resumedSince = { action: 'agent.resume', target: agent.name, at: { gt: at } }
  if ((await tx.db.auditEntry.count({ where: resumedSince })) > 0) return

  const halt: Halt = { by: `Node ${tx.actor.name}`, byAdmin: false, at: new Date().toISOString(), reason }
  await refreshAgents(tx, where)
  await tx.db.agent.updateMany({ where, data: { halt: toJson(halt) } })
  await audit(tx, 'agent.halt', agent.name, { reason })
  announce(tx, 'teams', 'nodes')
  await endTurns(
    tx,
    { agent: where },
    { status: 'stopped', reason: `${halt.by} set an emergency stop (${reason}).` },
  )
}
