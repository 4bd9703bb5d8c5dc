import type { Chunk } from '@paddock/contracts/protocol/live'
import type { StoredEvent } from '@paddock/contracts/thread-events'
import type { Transaction } from '@/platform/scope'

/** Events ride along with their wake-up, which spares each reader a query. Postgres stays the record. */
export type ThreadSignal = { events: StoredEvent[] } | { chunks: Chunk[] }

export function threadChannel(teamId: string, threadId: string): string {
  return `thread:${teamId}:${threadId}`
}

export function watchersChannel(teamId: string): string {
  return `watchers:${teamId}`
}

/** Has everyone who is watching one of the team's threads check that they still may. */
export function recheckWatchers(tx: Transaction): void {
  tx.afterCommit(() => tx.bus.publish(watchersChannel(tx.teamId), 'changed'))
}
