import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { createClient } from '../create-client'
import { servePglite } from '../embedded/serve-pglite'
import { socketUrl } from '../embedded/socket-url'
import { migrate } from '../migrate'

export const MIGRATIONS = fileURLToPath(new URL('../../prisma/migrations', import.meta.url))

/** The embedded database, in memory and migrated. */
export async function startTestDatabase() {
  const socketDir = await mkdtemp(join(tmpdir(), 'paddock-db-'))
  const stop = await servePglite({ socketDir })
  await migrate(socketUrl(socketDir), MIGRATIONS)
  const db = createClient(socketUrl(socketDir), () => {}, { prepare: true })
  return {
    url: socketUrl(socketDir),
    db,
    async close() {
      await db.$disconnect()
      await stop()
      await rm(socketDir, { recursive: true })
    },
  }
}
