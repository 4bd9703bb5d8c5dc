import { open } from 'node:fs/promises'
import { basename } from 'node:path'
import { Readable } from 'node:stream'
import { PaddockError } from '@paddock/contracts/errors'
import { type Root, notFound, through, walkPath } from './walk-path'

/** The stream holds the file open until it is read to its end or destroyed. It never exceeds `bytes`. */
export function openFile(
  root: Root,
  path: string,
): Promise<{ name: string; bytes: number; stream: Readable }> {
  return walkPath(root, path, async ({ handle, stats, missing }) => {
    if (missing.length > 0) throw notFound(path)
    if (!stats.isFile()) {
      const kind = stats.isDirectory() ? 'a folder' : 'a pipe, socket or device'
      throw new PaddockError('conflict', `"${path}" is ${kind}. Choose a file.`)
    }
    const bytes = Number(stats.size)
    const stream =
      bytes === 0
        ? Readable.from([], { objectMode: false })
        : (await open(through(handle))).createReadStream({ end: bytes - 1 })
    return { name: basename(path), bytes, stream }
  })
}
