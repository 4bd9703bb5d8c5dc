import { chmod, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'

async function unlockFolders(folder: string): Promise<void> {
  await chmod(folder, 0o700)
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await unlockFolders(join(folder, entry.name))
  }
}

/** Removes what a sandbox left, read-only folders too. It follows no link, so long as no sandbox still has it. */
export async function removeTree(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true })
  await remove().catch(() => unlockFolders(folder).then(remove))
}
