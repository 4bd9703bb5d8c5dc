import { setTimeout as sleep } from 'node:timers/promises'
import { note } from '../terminal/output'
import { Unreachable, failureOf } from './failure'

const PATIENCE_MS = 10 * 60_000
const PAUSE_MS = 500

/**
 * Repeats a call that is safe to repeat for as long as the server is away, up to ten minutes. With
 * `firstContact`, a server that was never there is an error at once.
 */
export async function outlastRestart<Result>(
  call: () => Promise<Result>,
  { firstContact = false } = {},
): Promise<Result> {
  const deadline = Date.now() + PATIENCE_MS
  for (let attempt = 0; ; attempt += 1) {
    try {
      const result = await call()
      if (attempt > 0) note('The server is back.')
      return result
    } catch (error) {
      const failure = failureOf(error)
      if (!(failure instanceof Unreachable) || Date.now() > deadline) throw error
      if (attempt === 0 && firstContact && failure.refused) throw error
      if (attempt === 0) note('The server is not answering. Waiting for it to come back.')
      await sleep(PAUSE_MS)
    }
  }
}
