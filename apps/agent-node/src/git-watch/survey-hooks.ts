import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { isSearched } from './find-repositories'
import { type Look, enter, listFolder } from './look'

/** Git runs none of these. */
const NOT_A_HOOK = /\.(?:sample|md)$|^\.git/

/** By content, since installers write the same hooks again each time. */
export async function surveyHook(look: Look, path: string): Promise<void> {
  const real = await enter(look, path, `the hook ${path}`)
  const found = real === undefined ? undefined : await look.files.read(real)
  if (!found) return
  const { stats, content, link } = found
  const body = content ? createHash('sha256').update(content).digest('hex') : (link ?? stats.ctimeMs)
  look.note(`the hook ${path}`, `${stats.mode & 0o111} ${body}`)
}

/** With one level of folders, where hook runners keep their parts. */
export async function surveyHooks(look: Look, path: string, levels = 1): Promise<void> {
  const real = await enter(look, path, `the hooks folder ${path}`)
  if (real === undefined || !look.isNew('hooks', real, String(levels))) return
  const entries = await listFolder(look, real)
  const parts = entries.filter(({ name }) => !NOT_A_HOOK.test(name))
  await Promise.all(
    parts.map(async (entry) => {
      if (!entry.isDirectory()) await surveyHook(look, join(real, entry.name))
      else if (levels > 0 && isSearched(entry)) await surveyHooks(look, join(real, entry.name), levels - 1)
    }),
  )
}
