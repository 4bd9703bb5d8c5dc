import type { BigIntStats } from 'node:fs'
import { type FileHandle, constants, open, realpath } from 'node:fs/promises'
import { release } from 'node:os'
import { basename, join } from 'node:path'
import { Readable } from 'node:stream'
import { PaddockError, systemCodeOf } from '@paddock/contracts/errors'
import { isInside } from '../lending/real-paths'
import {
  type Root,
  checkSpelling,
  explain,
  hidden,
  leadsOut,
  masksWithin,
  notFound,
  through,
  walkPath,
} from './walk-path'

interface OpenFile {
  name: string
  bytes: number
  stream: Readable
}

/** Refuses a link anywhere in the path. Node does not name this flag. */
const O_NOFOLLOW_ANY = 0x20000000
/** Darwin 20 is macOS 11. An older kernel would ignore the flag. */
const FIRST_DARWIN_WITH_IT = 20

async function streamOf(
  path: string,
  stats: BigIntStats,
  reopen: () => Promise<FileHandle>,
): Promise<OpenFile> {
  if (!stats.isFile()) {
    const kind = stats.isDirectory() ? 'a folder' : 'a pipe, socket or device'
    throw new PaddockError('conflict', `"${path}" is ${kind}. Choose a file.`)
  }
  const bytes = Number(stats.size)
  const stream =
    bytes === 0
      ? Readable.from([], { objectMode: false })
      : (await reopen()).createReadStream({ end: bytes - 1 })
  return { name: basename(path), bytes, stream }
}

/** Judges the real path, then opens it in a way that fails if a link has been put into it since. */
async function openOnMacos(root: Root, path: string): Promise<OpenFile> {
  if (Number.parseInt(release()) < FIRST_DARWIN_WITH_IT)
    throw new PaddockError(
      'conflict',
      "Reading an agent's files safely needs macOS 11 or later. Update the node's.",
    )
  checkSpelling(path)
  const named = join(root.folder, path)
  if (!isInside(root.folder, named)) throw leadsOut(path)
  let handle: FileHandle | undefined
  try {
    const real = await realpath(named)
    if (!isInside(root.folder, real)) throw leadsOut(path)
    if (masksWithin(root).some((mask) => isInside(mask, real))) throw hidden(path)
    const opened = (handle = await open(real, constants.O_RDONLY | constants.O_NONBLOCK | O_NOFOLLOW_ANY))
    return await streamOf(path, await opened.stat({ bigint: true }), async () => {
      // The stream closes it from here on.
      handle = undefined
      return opened
    })
  } catch (error) {
    if (systemCodeOf(error) !== 'ELOOP') throw explain(error, path)
    throw new PaddockError('conflict', `"${path}" is a loop of links, or changed meanwhile. Look again.`)
  } finally {
    await handle?.close()
  }
}

/** The stream holds the file open until it is read to its end or destroyed. It never exceeds `bytes`. */
export function openFile(root: Root, path: string): Promise<OpenFile> {
  if (process.platform === 'darwin') return openOnMacos(root, path)
  return walkPath(root, path, async ({ handle, stats, missing }) => {
    if (missing.length > 0) throw notFound(path)
    return streamOf(path, stats, () => open(through(handle)))
  })
}
