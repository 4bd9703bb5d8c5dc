import { mkdir } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { systemCodeOf } from '@paddock/contracts/errors'

const RETRY_MS = 250

/** The daemon and `paddock harness` share one set of installs. The lock of a killed process goes stale in 10 s. */
export async function withShelfLock<Result>(
  shelf: string,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  await mkdir(shelf, { recursive: true, mode: 0o700 })
  const { default: lockfile } = await import('proper-lockfile')
  const lost = new AbortController()
  for (;;) {
    const release = await lockfile
      .lock(shelf, { onCompromised: () => lost.abort(new Error('Another install of it took over.')) })
      .catch((error: unknown) => {
        if (systemCodeOf(error) !== 'ELOCKED') throw error
      })
    if (release) return work(AbortSignal.any([signal, lost.signal])).finally(() => release().catch(() => {}))
    await sleep(RETRY_MS, undefined, { signal })
  }
}
