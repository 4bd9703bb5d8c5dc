import type { Dirent, Stats } from 'node:fs'
import { constants, lstat, open, readdir, readlink } from 'node:fs/promises'
import { isInside, toRealPath } from '../lending/real-paths'
import { through } from '../snapshot/walk-path'

const MAX_FILE_BYTES = 2 ** 20
const MAX_BYTES = 16 * 2 ** 20
const MAX_STEPS = 20_000
/** Each holds a descriptor, and a place in the thread pool that the rest of the node shares. */
const MAX_AT_ONCE = 16

/** Real paths. */
export interface Lent {
  roots: string[]
  masks: string[]
}

export function isLent({ roots, masks }: Lent, real: string): boolean {
  return roots.some(
    (root) => isInside(root, real) && !masks.some((mask) => isInside(root, mask) && isInside(mask, real)),
  )
}

/** One bounded look at files that an agent may be changing. Each gives undefined for what it cannot read. */
export interface LentFiles {
  /** Where a path leads, which may be out of what is lent. Nothing is opened to find that out. */
  follow: (path: string) => Promise<string | undefined>
  list: (real: string) => Promise<Dirent[] | undefined>
  /** No content for what is large, unreadable or not a plain file. `link` is where a link that leads nowhere points. */
  read: (real: string) => Promise<{ stats: Stats; content?: Buffer; link?: string } | undefined>
  /** Whether something was left unread because the look had used up its steps, bytes or time. */
  isCutShort: () => boolean
}

export function openLentFiles(lent: Lent, signal: AbortSignal): LentFiles {
  const waiting: (() => void)[] = []
  let steps = 0
  let served = 0
  let active = 0
  let bytes = 0
  const isCutShort = (): boolean => steps > MAX_STEPS || bytes > MAX_BYTES || signal.aborted

  async function step<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    steps += 1
    if (isCutShort()) return undefined
    if (active < MAX_AT_ONCE) active += 1
    else await new Promise<void>((resolve) => waiting.push(resolve))
    const result = signal.aborted || bytes > MAX_BYTES ? undefined : await work().catch(() => undefined)
    const next = waiting[served]
    if (next) served += 1
    else active -= 1
    next?.()
    return result
  }

  async function read(real: string): ReturnType<LentFiles['read']> {
    const stats = await lstat(real)
    if (stats.isSymbolicLink()) return { stats, link: await readlink(real) }
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return { stats }
    const handle = await open(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(
      () => undefined,
    )
    // A hook can be run without the right to read it.
    if (!handle) return { stats }
    try {
      // A folder on the way may have become a link meanwhile. Only Linux can tell.
      if (process.platform === 'linux' && (await readlink(through(handle))) !== real) return { stats }
      bytes += stats.size
      const { buffer, bytesRead } = await handle.read(Buffer.alloc(stats.size), 0, stats.size, 0)
      return { stats, content: buffer.subarray(0, bytesRead) }
    } finally {
      await handle.close()
    }
  }

  async function list(real: string): Promise<Dirent[]> {
    const entries = await readdir(real, { withFileTypes: true })
    return entries.sort((a, b) => (a.name < b.name ? -1 : 1))
  }

  return {
    follow: (path) => step(() => toRealPath(path)),
    list: async (real) => (isLent(lent, real) ? step(() => list(real)) : undefined),
    read: async (real) => (isLent(lent, real) ? step(() => read(real)) : undefined),
    isCutShort,
  }
}
