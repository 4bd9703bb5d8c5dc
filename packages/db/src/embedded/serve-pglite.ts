import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { PGlite } from '@electric-sql/pglite'
import { createWireBridge } from './wire-bridge'

export interface PgliteOptions {
  /** Left out: in memory. */
  dataDir?: string
  socketDir: string
}

/** Opens PGlite and serves it on a Unix socket. Returns the function that closes both. */
export async function servePglite({ dataDir, socketDir }: PgliteOptions): Promise<() => Promise<void>> {
  if (dataDir && !existsSync(dataDir)) await initialize(dataDir)
  const db = await PGlite.create(dataDir)
  // Every client shares this one session, so what they would set at connection has to be set here.
  await db.exec(`SET search_path TO public, bullmq; SET TimeZone TO 'UTC'`)

  const socket = join(socketDir, '.s.PGSQL.5432')
  await rm(socket, { force: true })
  const bridge = createWireBridge(db).listen(socket)
  await once(bridge, 'listening')
  return async () => {
    bridge.close()
    await db.close()
  }
}

/** Made aside and moved into place, so that a first start which is killed leaves no half-made database. */
async function initialize(dataDir: string): Promise<void> {
  const draft = `${dataDir}.new`
  await rm(draft, { recursive: true, force: true })
  await (await PGlite.create(draft)).close()
  await rename(draft, dataDir)
}
