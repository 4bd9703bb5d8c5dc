import type { EventBody, TurnStatus } from '@paddock/contracts/thread-events'
import type { Turn } from '@paddock/db/client'
import { cancelApprovals } from '@/features/approvals/server'
import { commandId, sendCommand } from '@/features/nodes/server'
import { OPEN_STATES, appendEvents, lockThread } from '@/features/threads/server'
import { usageOfTurn } from '@/features/usage/server'
import { announce } from '@/platform/announce'
import type { Transaction } from '@/platform/scope'
import { dispatchNext } from './dispatch-turn'

export interface Ending {
  status: TurnStatus
  reason?: string
}

/** Writes a turn's one `turn_end`, and lets the thread's next message go. A turn that has ended stays as it is. */
export async function endTurn(
  tx: Transaction,
  turn: Pick<Turn, 'id' | 'threadId'>,
  ending: Ending,
  at?: Date,
): Promise<void> {
  await lockThread(tx, turn.threadId)
  const [ended] = await tx.db.turn.updateManyAndReturn({
    where: { id: turn.id, state: { in: OPEN_STATES } },
    data: { state: ending.status },
    select: { nodeId: true },
  })
  if (!ended) return

  await cancelApprovals(tx, turn.id)
  await appendEvents(tx, turn, [...(await usageEvent(tx, turn.id)), { type: 'turn_end', ...ending }], at)
  const { nodeId } = ended
  if (nodeId) {
    await tx.db.command.deleteMany({ where: { nodeId, id: commandId('start_turn', turn.id) } })
    // When the end is the server's decision, the node may still be at work.
    if (tx.actor.kind !== 'node') await sendCommand(tx, nodeId, { type: 'stop_turn', turnId: turn.id })
  }
  await dispatchNext(tx, turn.threadId)
  announce(tx, 'threads.list', 'threads.get')
}

async function usageEvent(tx: Transaction, turnId: string): Promise<EventBody[]> {
  const { unpricedCalls, costUsd, ...totals } = await usageOfTurn(tx, turnId)
  return totals.calls === 0
    ? []
    : [{ type: 'usage', ...totals, costUsd: unpricedCalls === 0 ? costUsd : null }]
}
