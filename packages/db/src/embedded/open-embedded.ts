import { once } from 'node:events'
import { mkdir, mkdtemp, rm, symlink } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { lockFolder } from './lock-folder'
import type { PgliteOptions } from './serve-pglite'
import { socketUrl } from './socket-url'

/** A socket's whole path has to fit in 104 bytes. */
const LONGEST_SOCKET_DIR = 85

export interface EmbeddedDatabase {
  url: string
  /** False when another process runs the database, and `url` reaches it there. */
  owned: boolean
  close: () => Promise<void>
}

/** Runs the database kept in `folder` on a worker thread, unless another process already does. */
export async function openEmbedded(folder: string, workerScript: URL): Promise<EmbeddedDatabase> {
  // The socket asks for no password, so this mode is all that keeps other users out.
  await mkdir(folder, { recursive: true, mode: 0o700 })
  const short = await shortPathTo(folder)
  const url = socketUrl(short.path)
  const unlock = lockFolder(folder)
  if (!unlock) return { url, owned: false, close: short.remove }

  const workerData: PgliteOptions = { dataDir: join(folder, 'data'), socketDir: short.path }
  const worker = new Worker(workerScript, { workerData })
  await once(worker, 'message')
  return {
    url,
    owned: true,
    close: async () => {
      worker.postMessage('close')
      await once(worker, 'exit')
      unlock()
      await short.remove()
    },
  }
}

/** A link, so that the socket itself stays in `PADDOCK_HOME`, where no sandbox can be lent it. */
async function shortPathTo(folder: string): Promise<{ path: string; remove: () => Promise<void> }> {
  if (Buffer.byteLength(folder) <= LONGEST_SOCKET_DIR) return { path: folder, remove: async () => {} }
  const holder = await mkdtemp(join(tmpdir(), 'paddock-'))
  const path = join(holder, 'db')
  await symlink(folder, path)
  return { path, remove: () => rm(holder, { recursive: true, force: true }) }
}
