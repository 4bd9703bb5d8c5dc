import { setTimeout as sleep } from 'node:timers/promises'

/** Polls until `look` gives something truthy, and returns that. A throw counts as "not yet". */
export async function waitFor<Found>(what: string, look: () => Found | Promise<Found>, timeoutMs = 45_000) {
  const deadline = Date.now() + timeoutMs
  let cause: unknown
  for (let pause = 5; Date.now() < deadline; pause = Math.min(pause * 2, 100)) {
    try {
      const found = await look()
      if (found) return found
    } catch (error) {
      cause = error
    }
    await sleep(pause)
  }
  throw new Error(`Gave up waiting for ${what}.`, { cause })
}
