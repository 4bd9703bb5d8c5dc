import type { Dirent } from 'node:fs'
import { join } from 'node:path'
import type { LentFiles } from './lent-files'

const MAX_DEPTH = 3
const MAX_FOLDERS = 2000

export interface Repository {
  /** Where its hooks run: the top of its files, or the git directory of a bare one. */
  top: string
  /** A git directory, or a link or pointer file that leads to one. */
  git: string
}

export function isGitDir(entries: Dirent[]): boolean {
  const has = (wanted: string): boolean => entries.some(({ name }) => name === wanted)
  return has('HEAD') && (has('objects') || has('commondir'))
}

export const isSearched = (entry: Dirent): boolean =>
  entry.isDirectory() && entry.name !== '.git' && entry.name !== 'node_modules'

/** Level by level, so that it is the deepest folders that are left out of a large tree. */
export async function findRepositories(files: LentFiles, roots: string[]): Promise<Repository[]> {
  const found: Repository[] = []
  let level = roots
  let room = MAX_FOLDERS
  for (let depth = 0; depth <= MAX_DEPTH; depth += 1) {
    const folders = level.slice(0, room)
    room -= folders.length
    const listings = await Promise.all(folders.map(files.list))
    level = folders.flatMap((top, index) => {
      const entries = listings[index]
      // Git needs no right to list a folder.
      if (!entries) found.push({ top, git: join(top, '.git') })
      if (!entries) return []
      // Some file systems take `.GIT` for `.git`.
      const dotGits = entries.filter(({ name }) => name.toLowerCase() === '.git')
      found.push(...dotGits.map(({ name }) => ({ top, git: join(top, name) })))
      if (isGitDir(entries)) found.push({ top, git: top })
      if (isGitDir(entries) && dotGits.length === 0) return []
      return entries.filter(isSearched).map(({ name }) => join(top, name))
    })
  }
  return found
}
