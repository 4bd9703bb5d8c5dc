import type { NodeEvent } from '@paddock/contracts/protocol/node-events'
import type { ReportedEvent } from '@paddock/contracts/thread-events'
import type { Turn } from '@paddock/db/client'
import { recordEgress } from '@/features/agents/server'
import { receiveRequest } from '@/features/approvals/server'
import { settleNodeCall } from '@/features/budgets/server'
import { pauseAgent } from '@/features/controls/server'
import { recordSecretUse } from '@/features/secret-delivery/server'
import { appendEvents } from '@/features/threads/server'
import { endTurn, restoreTurn } from '@/features/turns/server'
import { announce } from '@/platform/announce'
import type { NodeActor } from '@/platform/authz/actors'
import type { Transaction } from '@/platform/scope'

type Tx = Transaction<NodeActor>

/** Finds the turns that a node may speak for, each once per transaction. */
export function ownTurns(tx: Tx): (id: string) => Promise<Turn | null> {
  const found = new Map<string, Turn>()
  return async (id) => {
    const turn = found.get(id) ?? (await tx.db.turn.findUnique({ where: { id, nodeId: tx.actor.id } }))
    if (turn) found.set(id, turn)
    return turn
  }
}

/** An event about a turn or an agent that is not this node's, or no longer exists, is dropped. */
export async function applyEvent(
  tx: Tx,
  findTurn: ReturnType<typeof ownTurns>,
  event: NodeEvent,
  at: Date,
): Promise<void> {
  if (event.kind === 'pause') return pauseAgent(tx, event, at)
  if (event.kind === 'egress' || event.kind === 'secret_use') {
    const where = { id: event.agentId, nodeId: tx.actor.id }
    const agent = await tx.db.agent.findUnique({ where, select: { id: true, name: true } })
    if (!agent) return
    return event.kind === 'egress'
      ? recordEgress(tx, agent.id, event.entry, at)
      : recordSecretUse(tx, agent, event.use, at)
  }
  const turn = await findTurn(event.turnId)
  if (!turn) return event.kind === 'accepted' ? restoreTurn(tx, event.turnId, event.origin, at) : undefined

  if (event.kind === 'thread') await applyThreadEvent(tx, turn, event.event, at)
  if (event.kind === 'approval') await receiveRequest(tx, turn, event.request)
  if (event.kind === 'usage') await settleNodeCall(tx, turn, event, at)
}

/** What a node said is kept even when the server has ended the turn first. Only a second end is not. */
async function applyThreadEvent(tx: Tx, turn: Turn, event: ReportedEvent, at: Date): Promise<void> {
  if (event.type === 'turn_end') return endTurn(tx, turn, { status: event.status, reason: event.reason }, at)
  await appendEvents(tx, turn, [event], at)
  if (event.type === 'turn_start') {
    await tx.db.turn.updateMany({ where: { id: turn.id, state: 'sent' }, data: { state: 'running' } })
    announce(tx, 'threads.list', 'threads.get')
  }
}
