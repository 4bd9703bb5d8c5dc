import { storable } from '@paddock/contracts/storable'
import type { EventBody } from '@paddock/contracts/thread-events'
import type { Turn } from '@paddock/db/client'
import { toJson } from '@/platform/db/json'
import type { Transaction } from '@/platform/scope'
import { type ThreadSignal, threadChannel } from './thread-channel'

/** Take this before reading anything that decides what a thread does next, and before any turn or approval row. */
export async function lockThread(tx: Transaction, threadId: string): Promise<void> {
  await tx.db.thread.updateMany({ where: { id: threadId }, data: { updatedAt: new Date() } })
}

/**
 * Numbers events under the thread's row lock, which is held until commit. So numbers have no gaps and
 * become visible in order, and a reader can resume from the last one it saw. Returns the first.
 */
export async function appendEvents(
  tx: Transaction,
  { id: turn, threadId }: Pick<Turn, 'id' | 'threadId'>,
  events: EventBody[],
  at = new Date(),
): Promise<number> {
  const { lastSeq } = await tx.db.thread.update({
    where: { id: threadId },
    data: { lastSeq: { increment: events.length } },
    select: { lastSeq: true },
  })
  const first = lastSeq - events.length + 1
  const { teamId } = tx
  await tx.db.threadEvent.createMany({
    data: events.map((body, index) => ({
      teamId,
      threadId,
      seq: first + index,
      turnId: turn,
      at,
      body: toJson(body),
    })),
  })
  const signal: ThreadSignal = {
    events: events.map((body, index) => ({
      ...storable(body),
      seq: first + index,
      at: at.toISOString(),
      turn,
    })),
  }
  tx.afterCommit(() => tx.bus.publish(threadChannel(teamId, threadId), signal))
  return first
}
