import type { EgressEntry } from '@paddock/contracts/protocol/node-events'

const MERGE_MS = 1000
/** Entries that may name their host in one burst. One more is earned each second. */
const BURST = 200
const MAX_REASON = 2000
export const OTHER_HOSTS = '(other hosts)'

export interface EgressLog {
  /** True when this connection starts an entry, rather than being counted into one. */
  record: (connection: Omit<EgressEntry, 'connections'>) => boolean
  flush: () => void
}

/** Past the burst, connections are still counted, by verdict, under the host "(other hosts)". */
export function createEgressLog(write: (entry: EgressEntry) => void): EgressLog {
  const pending = new Map<string, EgressEntry>()
  let timer: NodeJS.Timeout | undefined
  let allowance = BURST
  let earnedAt = Date.now()

  function spendAllowance(): boolean {
    const now = Date.now()
    allowance = Math.min(BURST, allowance + Math.max(0, now - earnedAt) / 1000)
    earnedAt = now
    if (allowance < 1) return false
    allowance -= 1
    return true
  }

  function flush(): void {
    clearTimeout(timer)
    timer = undefined
    const entries = [...pending.values()]
    pending.clear()
    for (const entry of entries) write(entry)
  }

  const record: EgressLog['record'] = ({ host, port, verdict, reason, bytesOut, bytesIn }) => {
    const ownKey = `${verdict} ${host}:${port} ${reason}`
    const startsEntry = !pending.has(ownKey) && spendAllowance()
    if (startsEntry) {
      const why = reason ? { reason: reason.slice(0, MAX_REASON) } : {}
      pending.set(ownKey, { host, port, verdict, ...why, connections: 0, bytesOut: 0, bytesIn: 0 })
    }
    const key = pending.has(ownKey) ? ownKey : verdict
    const entry = pending.get(key) ?? {
      host: OTHER_HOSTS,
      port: 0,
      verdict,
      connections: 0,
      bytesOut: 0,
      bytesIn: 0,
    }
    entry.connections += 1
    entry.bytesOut += bytesOut
    entry.bytesIn += bytesIn
    pending.set(key, entry)
    timer ??= setTimeout(flush, MERGE_MS).unref()
    return startsEntry
  }

  return { record, flush }
}
