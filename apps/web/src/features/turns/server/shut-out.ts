import { CAPABILITIES } from '@paddock/contracts/protocol/capabilities'
import type { Prisma } from '@paddock/db/client'
import { nodeCan, sendCommand } from '@/features/nodes/server'
import type { Transaction } from '@/platform/scope'
import { endTurns } from './end-turn'

/** The most that `[run] sleep_after` can be. */
const LONGEST_AWAKE_MS = 7 * 86_400_000

/**
 * For senders who have lost the right to send: ends the matching turns, and the sandboxes in which earlier ones
 * may have left something running. A teammate's turn that is at work in one of those ends with it.
 */
export async function shutOut(tx: Transaction, turns: Prisma.TurnWhereInput, why: string): Promise<void> {
  const threads = await tx.db.thread.findMany({
    where: { updatedAt: { gt: new Date(Date.now() - LONGEST_AWAKE_MS) }, turns: { some: turns } },
    select: { id: true, agent: { select: { node: { select: { id: true, hello: true } } } } },
  })
  // First, so that a message that was waiting its turn starts in a new sandbox.
  for (const { id: threadId, agent } of threads) {
    if (agent.node && nodeCan(agent.node, CAPABILITIES.endThread))
      await sendCommand(tx, agent.node.id, { type: 'sleep_thread', threadId, why })
  }
  const atWork: Prisma.TurnWhereInput = {
    threadId: { in: threads.map(({ id }) => id) },
    state: { in: ['sent', 'running'] },
  }
  await endTurns(tx, { OR: [turns, atWork] }, { status: 'stopped', reason: `It was stopped because ${why}.` })
}
