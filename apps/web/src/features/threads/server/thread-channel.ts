import type { Chunk } from '@paddock/contracts/protocol/live'
import type { StoredEvent } from '@paddock/contracts/thread-events'

/** Events ride along with their wake-up, which spares each reader a query. Postgres stays the record. */
export type ThreadSignal = { events: StoredEvent[] } | { chunks: Chunk[] }

export function threadChannel(teamId: string, threadId: string): string {
  return `thread:${teamId}:${threadId}`
}
