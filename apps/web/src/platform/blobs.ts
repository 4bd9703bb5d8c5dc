import { createWriteStream } from 'node:fs'
import { mkdir, open, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { PaddockError, systemCodeOf } from '@paddock/contracts/errors'

/** Bytes too large for a row, kept under the id of the row that describes them. */
export interface Blobs {
  /** Resolves to the size, once it is on disk. Leaves nothing behind if `body` throws. */
  put: (id: string, body: AsyncIterable<Uint8Array>) => Promise<number>
  get: (id: string) => Promise<Readable>
  remove: (id: string) => Promise<void>
}

export async function openFolderBlobs(folder: string): Promise<Blobs> {
  await mkdir(folder, { recursive: true, mode: 0o700 })
  const remove = (id: string): Promise<void> => rm(join(folder, id), { force: true })
  return {
    remove,
    async put(id, body) {
      const handle = await open(join(folder, id), 'wx', 0o600)
      const file = createWriteStream('', { fd: handle, flush: true })
      try {
        await pipeline(body, file)
        return file.bytesWritten
      } catch (error) {
        await remove(id)
        throw error
      }
    },
    async get(id) {
      try {
        return (await open(join(folder, id))).createReadStream()
      } catch (error) {
        if (systemCodeOf(error) !== 'ENOENT') throw error
        throw new PaddockError(
          'not_found',
          `The file is missing from the server's blobs folder. Send it again.`,
        )
      }
    },
  }
}
