import type { SecretUse } from '@paddock/contracts/protocol/node-events'

const MERGE_MS = 5000

export interface UseLog {
  record: (use: Omit<SecretUse, 'requests'>) => void
  flush: () => void
}

/** The first use of a kind is written at once. Like ones that follow are counted, and written together. */
export function createUseLog(write: (use: SecretUse) => void): UseLog {
  const counts = new Map<string, SecretUse>()
  let timer: NodeJS.Timeout | undefined

  function flush(): void {
    clearTimeout(timer)
    timer = undefined
    const uses = [...counts.values()].filter(({ requests }) => requests > 0)
    counts.clear()
    for (const use of uses) write(use)
  }

  return {
    flush,
    record(use) {
      const key = `${use.name} ${use.host} ${use.turnId}`
      const count = counts.get(key)
      if (count) return void (count.requests += 1)
      counts.set(key, { ...use, requests: 0 })
      timer ??= setTimeout(flush, MERGE_MS).unref()
      write({ ...use, requests: 1 })
    },
  }
}
