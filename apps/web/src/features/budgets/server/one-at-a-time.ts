const tails = new Map<string, Promise<unknown>>()

/**
 * Runs this process's work for one key in order of arrival. The database's lock is what keeps servers
 * correct; this keeps a crowd that waits for it from taking every connection in the pool.
 */
export function oneAtATime<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
  const result = (tails.get(key) ?? Promise.resolve()).then(work)
  const tail = result.catch(() => {})
  tails.set(key, tail)
  void tail.then(() => tails.get(key) === tail && tails.delete(key))
  return result
}
