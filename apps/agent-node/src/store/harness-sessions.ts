import type { Store } from './open-store'

/** The harness's own name for each thread, by which it resumes after sleep. */
export interface HarnessSessions {
  get: (threadId: string, harness: string) => string | undefined
  set: (threadId: string, harness: string, sessionId: string) => void
}

export function createHarnessSessions(store: Store): HarnessSessions {
  const select = store.prepare('SELECT id FROM sessions WHERE thread = ? AND harness = ?')
  const insert = store.prepare('INSERT OR REPLACE INTO sessions VALUES (?, ?, ?)')
  return {
    get: (...key) => (select.get(key) as { id: string } | undefined)?.id,
    set: (...row) => void insert.run(row),
  }
}
