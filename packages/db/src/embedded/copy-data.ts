import { cp, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'

/**
 * Copies the embedded database to `data-before-<migration>` beside it, and returns that path. The database
 * may be open but must be idle: the copy is then what a crash would leave, which Postgres recovers from.
 */
export async function copyData(folder: string, migration: string): Promise<string> {
  const copy = join(folder, `data-before-${migration}`)
  const draft = `${copy}.new`
  await rm(draft, { recursive: true, force: true })
  await cp(join(folder, 'data'), draft, { recursive: true })
  await rm(copy, { recursive: true, force: true })
  await rename(draft, copy)
  return copy
}
