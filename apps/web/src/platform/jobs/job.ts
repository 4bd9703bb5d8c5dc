import type { Platform } from '../platform'

/**
 * A kind of slow or timed work. Its state is in Postgres: a queued job carries only a row's id, `run` is
 * safe to repeat, and `due` finds whatever the queue has lost.
 */
export interface Job {
  name: string
  /** How often to ask `due`. */
  everyMs: number
  /** The ids of the rows that need this job now. */
  due: (platform: Platform) => Promise<string[]>
  run: (platform: Platform, id: string) => Promise<void>
}

export interface JobQueue {
  /** Never fails: a job that cannot be queued is found by the sweeper. */
  enqueue: (name: string, id: string, runAt?: Date) => void
}

/** Housekeeping that is about no row in particular. */
export function hourlyJob(name: string, run: (platform: Platform) => Promise<void>): Job {
  return { name, everyMs: 3_600_000, due: async () => ['all'], run }
}
