import { join } from 'node:path'
import type { InstallState } from '@paddock/contracts/harness'
import { clearShelf, foldersOn, readReceipt } from './installed'
import { withShelfLock } from './lock-shelf'

/** Long enough for the lock of a killed process to go stale. A shelf that is held for longer is in use. */
const LOCK_WAIT_MS = 15_000

export function installedState(name: string, version: string): InstallState {
  return {
    name,
    state: 'installed',
    version,
    wanted: version,
    steps: [],
    done: 0,
    log: '',
    problem: null,
    retryAt: null,
  }
}

async function halfInstallsOn(shelf: string): Promise<string[]> {
  const receipt = await readReceipt(shelf)
  return (await foldersOn(shelf)).filter((name) => name !== receipt?.id && name !== receipt?.previous)
}

/** True if there was something to clear away. */
async function sweep(shelf: string, stop: AbortSignal): Promise<boolean> {
  if ((await halfInstallsOn(shelf)).length === 0) return false
  return withShelfLock(shelf, AbortSignal.any([stop, AbortSignal.timeout(LOCK_WAIT_MS)]), async () => {
    if ((await halfInstallsOn(shelf)).length === 0) return false
    const receipt = await readReceipt(shelf)
    await clearShelf(shelf, [receipt?.id, receipt?.previous])
    return true
  }).catch(() => false)
}

/** What is on the disk. An install that a crash cut off is removed, and shows as failed. */
export async function surveyShelves(
  harnesses: string,
  stop: AbortSignal,
  maySweep: (name: string) => boolean,
): Promise<InstallState[]> {
  const names = (await foldersOn(harnesses)).filter((name) => !name.endsWith('.lock'))
  const states = await Promise.all(
    names.map(async (name): Promise<InstallState[]> => {
      const shelf = join(harnesses, name)
      const wasCutOff = maySweep(name) && (await sweep(shelf, stop))
      const version = (await readReceipt(shelf))?.version ?? null
      if (name.startsWith('.')) return []
      if (!wasCutOff) return version === null ? [] : [installedState(name, version)]
      const problem = {
        code: 'install_failed',
        cause: `The install of ${name} was cut off, and what it left has been removed.`,
        cure: 'To try again:',
        command: `paddock harness install ${name}`,
      }
      return [{ ...installedState(name, ''), state: 'failed', version, problem }]
    }),
  )
  return states.flat()
}
