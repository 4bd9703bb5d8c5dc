import type { EventBody, TurnStatus } from '@paddock/contracts/thread-events'
import type { Prisma, Turn } from '@paddock/db/client'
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

/** Tells a turn's model calls, on any server, that it is over. */
export function turnChannel(turnId: string): string {
  return `turn:${turnId}`
}

/** Writes a turn's one `turn_end`, and lets the thread's next message go. A turn that has ended stays as it is. */
export async function endTurn(
  tx: Transaction,
  turn: Pick<Turn, 'id' | 'threadId'>,
  reported: Ending,
  at?: Date,
): Promise<void> {
  await lockThread(tx, turn.threadId)
  const [ended] = await tx.db.turn.updateManyAndReturn({
    where: { id: turn.id, state: { in: OPEN_STATES } },
    data: { state: reported.status },
    select: { nodeId: true, budgetFault: true },
  })
  if (!ended) return
  const ending: Ending = ended.budgetFault ? { status: 'failed', reason: ended.budgetFault } : reported
  if (ended.budgetFault)
    await tx.db.turn.updateMany({ where: { id: turn.id }, data: { state: ending.status } })
  tx.afterCommit(() => tx.bus.publish(turnChannel(turn.id), 'ended'))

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

/** Ends every open turn that matches, and returns how many. The last of a thread goes first, so that none is started. */
export async function endTurns(
  tx: Transaction,
  where: Prisma.TurnWhereInput,
  ending: Ending,
): Promise<number> {
  const open = await tx.db.turn.findMany({
    where: { ...where, state: { in: OPEN_STATES } },
    orderBy: [{ threadId: 'asc' }, { seq: 'desc' }],
  })
  for (const turn of open) await endTurn(tx, turn, ending)
  return open.length
}

async function usageEvent(tx: Transaction, turnId: string): Promise<EventBody[]> {
  const { unpricedCalls, costUsd, ...totals } = await usageOfTurn(tx, turnId)
  return totals.calls === 0
    ? []
    : [{ type: 'usage', ...totals, costUsd: unpricedCalls === 0 ? costUsd : null }]
}
