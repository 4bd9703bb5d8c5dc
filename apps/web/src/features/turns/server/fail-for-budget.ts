import type { Turn } from '@paddock/db/client'
import { cancelApprovals } from '@/features/approvals/server'
import { sendCommand } from '@/features/nodes/server'
import { OPEN_STATES, lockThread } from '@/features/threads/server'
import type { Transaction } from '@/platform/scope'

/**
 * Makes a turn end as failed, with this reason, however its harness takes the refusal: some retry for ever, and
 * some report success. The node still writes the end, so that it comes after all that the turn said.
 */
export async function failForBudget(
  tx: Transaction,
  { id, threadId, nodeId }: Turn,
  reason: string,
  when: 'now' | 'when it ends',
): Promise<void> {
  await lockThread(tx, threadId)
  const { count } = await tx.db.turn.updateMany({
    where: { id, state: { in: OPEN_STATES }, stopRequestedAt: null },
    data: { budgetFault: reason, ...(when === 'now' && { stopRequestedAt: new Date() }) },
  })
  if (count === 0 || when !== 'now' || !nodeId) return
  await sendCommand(tx, nodeId, { type: 'stop_turn', turnId: id })
  await cancelApprovals(tx, id)
}
