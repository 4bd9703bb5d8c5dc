import { existsSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { isInside, toRealPath } from '../lending/real-paths'
import { openFile } from '../snapshot/open-file'

const MAX_POINTER_BYTES = 4200

/** Empty when there is no such small plain file. */
async function readPointer(folder: string, name: string): Promise<string> {
  const file = await openFile({ folder, masks: [] }, name).catch(() => undefined)
  if (file && file.bytes <= MAX_POINTER_BYTES) return (await text(file.stream)).replace(/[\r\n]+$/, '')
  file?.stream.destroy()
  return ''
}

/**
 * The repository that `folder` is a git worktree of, when that lies outside it.
 * The agent can write anything in `.git`, so only the repository's own record of the worktree is believed.
 */
export async function findGitDir(folder: string): Promise<string | undefined> {
  const pointer = /^gitdir: ([^\0]+)$/.exec(await readPointer(folder, '.git'))?.[1]
  if (!pointer) return undefined
  const record = await toRealPath(resolve(folder, pointer))
  const gitDir = dirname(dirname(record))
  if (isInside(folder, record) || basename(dirname(record)) !== 'worktrees') return undefined
  if (!existsSync(join(gitDir, 'HEAD')) || !existsSync(join(gitDir, 'objects'))) return undefined

  const backPointer = resolve(record, await readPointer(record, 'gitdir'))
  const confirmed = basename(backPointer) === '.git' && (await toRealPath(dirname(backPointer))) === folder
  return confirmed ? gitDir : undefined
}
