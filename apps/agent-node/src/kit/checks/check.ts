import { setTimeout as sleep } from 'node:timers/promises'
import type { Exchange } from '../exchange'
import type { Rig } from '../open-rig'

/** They run in order on one rig. One passes unless it throws. */
export interface Check {
  id: string
  title: string
  run: (rig: Rig) => Promise<void>
}

/** For what a harness has only to pass on. */
export const PATIENCE_MS = 15_000

/** False if the turn ends, or the time runs out, before it holds. */
export async function until(exchange: Exchange, holds: () => boolean, ms = Infinity): Promise<boolean> {
  const deadline = Date.now() + ms
  while (!holds() && !exchange.ending && Date.now() < deadline) await sleep(10)
  return holds()
}

/** A promise for a reply's `hold`, and what lets it go. */
export function createHold(): { hold: Promise<void>; release: () => void } {
  const ended = new AbortController()
  const hold = new Promise<void>((resolve) => ended.signal.addEventListener('abort', () => resolve()))
  return { hold, release: () => ended.abort() }
}
