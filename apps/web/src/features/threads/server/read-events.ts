import type { EventBody, StoredEvent } from '@paddock/contracts/thread-events'
import { fromJson } from '@/platform/db/json'
import type { Scope } from '@/platform/scope'

export const EVENTS_PER_PAGE = 200

/** One page in rising order: the events just after `after`, or else the ones just before `before` or the end. */
export async function readEvents(
  { db }: Scope,
  threadId: string,
  { after, before }: { after?: number; before?: number },
): Promise<StoredEvent[]> {
  const rows = await db.threadEvent.findMany({
    where: { threadId, seq: { gt: after, lt: before } },
    orderBy: { seq: 'asc' },
    take: after === undefined ? -EVENTS_PER_PAGE : EVENTS_PER_PAGE,
  })
  return rows.map(({ body, seq, at, turnId }) => ({
    ...fromJson<EventBody>(body),
    seq,
    at: at.toISOString(),
    turn: turnId,
  }))
}
