import type { Dirent } from 'node:fs'
import { type Lent, type LentFiles, isLent } from './lent-files'

/** A survey under way, on its way through one repository. */
export interface Look {
  lent: Lent
  files: LentFiles
  /** Records something that could make git run a program, with a text that changes when it does. */
  note: (what: string, print: string) => void
  /** True the first time that the survey asks with these words. */
  isNew: (...words: string[]) => boolean
}

/** Unlike `resolve`, this leaves `..` for the file system to follow, as git does. */
export function pathFrom(folder: string, path: string): string {
  return /^~?\//.test(path) ? path : `${folder}/${path}`
}

/** The real path, if it is lent. What lies outside is not read, so the way there is a finding itself. */
export async function enter(
  { lent, files, note }: Look,
  path: string,
  what = path,
): Promise<string | undefined> {
  const real = await files.follow(path)
  if (real === undefined || isLent(lent, real)) return real
  note(`${what}, which leads out of the lent folders`, real)
  return undefined
}

/** Empty for a folder that is absent. One that cannot be listed may still be entered, and is a finding. */
export async function listFolder(look: Look, real: string): Promise<Dirent[]> {
  const entries = await look.files.list(real)
  if (!entries) await readText(look, real)
  return entries ?? []
}

/** Empty for a file that is absent. One that is too large, or no plain file, is a finding. */
export async function readText({ files, note }: Look, real: string): Promise<string> {
  const { stats, content, link } = (await files.read(real)) ?? {}
  if (stats && !content) note(`${real}, which cannot be checked`, link ?? String(stats.ctimeMs))
  return content?.toString() ?? ''
}
