import { lstat, mkdir, mkdtemp, realpath, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { ProblemError } from '@paddock/contracts/errors'

/** What a sandbox's private folder holds. */
export function partsOf(folder: string): { temp: string; shown: string; empty: string } {
  return { temp: join(folder, 'tmp'), shown: join(folder, 'ro'), empty: join(folder, 'empty') }
}

/**
 * Under /tmp whatever TMPDIR says: a Unix socket's path holds 104 bytes on macOS, and this path needs no
 * quoting. All of a user's private folders share one parent, which every sandbox has masked.
 */
export async function makePrivateFolder(): Promise<string> {
  const uid = process.getuid?.()
  const parent = join(await realpath('/tmp'), `paddock-sandboxes-${uid}`)
  await mkdir(parent, { recursive: true, mode: 0o700 })
  const found = await lstat(parent)
  if (!found.isDirectory() || found.uid !== uid || (found.mode & 0o077) !== 0) {
    throw new ProblemError({
      code: 'sandbox_failed',
      cause: `${parent} is not a folder that the node's user alone can open.`,
      cure: 'Remove it. The node makes it again.',
    })
  }
  const folder = await mkdtemp(`${parent}/`)
  await Promise.all(Object.values(partsOf(folder)).map((part) => mkdir(part)))
  return folder
}

/** What the program made undeletable is left to the system's own cleaning of /tmp. */
export function removePrivateFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true }).catch(() => undefined)
}
