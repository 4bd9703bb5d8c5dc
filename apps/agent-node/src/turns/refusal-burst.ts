import type { EgressEntry } from '@paddock/contracts/protocol/node-events'
import { OTHER_HOSTS } from '../egress/egress-log'

const WINDOW_MS = 60_000
const MAX_TARGETS = 50
const MAX_SCATTERED = 500
/** One `npm ci` tries a refused registry thousands of times, so the most refused targets count for nothing. */
const RETRIED_TARGETS = 3

const UNNAMED = `${OTHER_HOSTS}:0`

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0)

/** Returns a counter, which gives the reason once the refusals of the last minute amount to a burst. */
export function countRefusals(): (entry: EgressEntry) => string | undefined {
  let recent: { at: number; target: string; connections: number }[] = []

  return ({ verdict, host, port, connections }) => {
    if (verdict !== 'refused') return undefined
    const now = performance.now()
    recent = recent.filter(({ at }) => now - at < WINDOW_MS)
    recent.push({ at: now, target: `${host}:${port}`, connections })

    const counts = new Map<string, number>()
    for (const refusal of recent)
      counts.set(refusal.target, (counts.get(refusal.target) ?? 0) + refusal.connections)
    if (counts.size >= MAX_TARGETS)
      return `it was refused ${counts.size} different hosts or ports within a minute`
    // What the log could no longer name went to any number of targets, so it is never taken for a retry.
    const named = [...counts].flatMap(([target, count]) => (target === UNNAMED ? [] : count))
    const scattered = named.sort((a, b) => b - a).slice(RETRIED_TARGETS)
    if (sum(scattered) + (counts.get(UNNAMED) ?? 0) < MAX_SCATTERED) return undefined
    return `it was refused ${sum([...counts.values()])} connections to ${counts.size} hosts or ports within a minute`
  }
}
