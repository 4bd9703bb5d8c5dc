import { CAPABILITIES } from '@paddock/contracts/protocol/capabilities'
import type { Prisma } from '@paddock/db/client'
import { nodeCan, sendCommand } from '@/features/nodes/server'
import { OPEN_STATES } from '@/features/threads/server'
import type { Transaction } from '@/platform/scope'
import { endTurns } from './end-turn'

/** The most that `[run] sleep_after` can be. */
const LONGEST_AWAKE_MS = 7 * 86_400_000

/**
 * For senders who have lost the right to send: ends the matching turns, and the sandboxes in which earlier ones
 * may have left something running. A sandbox in which someone else's turn is at work stays.
 */
export async function shutOut(tx: Transaction, turns: Prisma.TurnWhereInput, why: string): Promise<void> {
  await endTurns(tx, turns, { status: 'stopped', reason: `It was stopped because ${why}.` })
  const threads = await tx.db.thread.findMany({
    where: {
      updatedAt: { gt: new Date(Date.now() - LONGEST_AWAKE_MS) },
      turns: { some: turns, none: { state: { in: OPEN_STATES } } },
    },
    select: { id: true, agent: { select: { node: { select: { id: true, hello: true } } } } },
  })
  for (const { id: threadId, agent } of threads) {
    if (agent.node && nodeCan(agent.node, CAPABILITIES.endThread))
      await sendCommand(tx, agent.node.id, { type: 'sleep_thread', threadId, why })
  }
}
