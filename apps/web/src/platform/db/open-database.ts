import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { PaddockError, isPaddockError, messageOf, systemCodeOf } from '@paddock/contracts/errors'
import type { PrismaClient } from '@paddock/db/client'
import { createClient } from '@paddock/db/create-client'
import { copyData } from '@paddock/db/embedded/copy-data'
import { openEmbedded } from '@paddock/db/embedded/open-embedded'
import { migrate } from '@paddock/db/migrate'
import type { Config } from '../config'
import type { Log } from '../log'

export interface Database {
  db: PrismaClient
  url: string
  close: () => Promise<void>
}

/** Opens and migrates. With `share`, an embedded database that a server is running is used where it runs. */
export async function openDatabase(
  config: Pick<Config, 'home' | 'packageRoot' | 'settings'>,
  log: Log,
  { share }: { share: boolean },
): Promise<Database> {
  const { home, packageRoot, settings } = config
  const worker = pathToFileURL(join(packageRoot, 'dist/server/pglite-worker.js'))
  const folder = join(home, 'server/database')
  async function backUp(migration: string): Promise<void> {
    if (settings.DATABASE_URL) return
    log.warn(`Upgrading the database. A copy of it as it was is in ${await copyData(folder, migration)}.`)
  }
  const place = settings.DATABASE_URL
    ? { url: settings.DATABASE_URL, owned: true, close: async () => {} }
    : await openEmbedded(folder, worker)
  try {
    if (!place.owned && !share) throw alreadyRunning(home)
    if (place.owned) await migrate(place.url, join(packageRoot, 'packages/db/prisma/migrations'), backUp)
  } catch (error) {
    await place.close()
    throw isPaddockError(error) || !settings.DATABASE_URL ? error : unreachable(error)
  }

  const db = createClient(place.url, (error) => log.warn(`A database connection broke: ${error.message}`), {
    prepare: !settings.DATABASE_URL && place.owned,
  })
  return {
    db,
    url: place.url,
    async close() {
      await db.$disconnect()
      await place.close()
    },
  }
}

function alreadyRunning(home: string): PaddockError {
  return new PaddockError(
    'conflict',
    `Paddock is already running on ${home}. Stop that one first, or give this one its own PADDOCK_HOME.`,
  )
}

function unreachable(cause: unknown): PaddockError {
  const reason = messageOf(cause) || systemCodeOf(cause)
  return new PaddockError(
    'unavailable',
    `Cannot use PostgreSQL (${reason}). Start it, or correct DATABASE_URL.`,
    { cause },
  )
}
