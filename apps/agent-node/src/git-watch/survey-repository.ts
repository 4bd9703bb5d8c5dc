import { basename, dirname, join } from 'node:path'
import { type Repository, isGitDir } from './find-repositories'
import { isLent } from './lent-files'
import { type Look, enter, listFolder, pathFrom, readText } from './look'
import type { Setting } from './parse-config'
import { surveyConfig } from './survey-config'
import { surveyHooks } from './survey-hooks'

function valuesOf(settings: Setting[], wanted: string): string[] {
  return settings.flatMap(([key, value]) => (key === wanted && value !== '' ? [value] : []))
}

/** Where a `.git` or `commondir` file leads, if that is lent. */
async function followPointer(look: Look, path: string): Promise<string | undefined> {
  const real = await enter(look, path)
  const text = real === undefined ? '' : await readText(look, real)
  const target = /^(?:gitdir: )?([^\0]*)/.exec(text)?.[1]?.trimEnd()
  return target ? enter(look, pathFrom(dirname(path), target), `the pointer ${path}`) : undefined
}

/** The git directories under `modules` or `worktrees`. A submodule's name may hold slashes. */
async function surveyInner(look: Look, path: string): Promise<void> {
  const real = await enter(look, path)
  if (real === undefined || !look.isNew('inner', real)) return
  const entries = await listFolder(look, real)
  if (isGitDir(entries)) return surveyGitDir(look, real, undefined)
  const folders = entries.filter((entry) => !entry.isFile())
  await Promise.all(folders.map(({ name }) => surveyInner(look, join(real, name))))
}

async function surveyGitDir(look: Look, gitDir: string, top: string | undefined): Promise<void> {
  if (!look.isNew('git', gitDir, top ?? '')) return
  const entries = await listFolder(look, gitDir)
  const names = new Set(entries.map(({ name }) => name.toLowerCase()))
  const common = (names.has('commondir') && (await followPointer(look, join(gitDir, 'commondir')))) || gitDir
  // The record of a worktree adds only its own config to what its repository has.
  const isRecord = top === undefined && dirname(dirname(gitDir)) === common
  const [shared, own] = await Promise.all([
    isRecord ? [] : surveyConfig(look, join(common, 'config')),
    names.has('config.worktree') ? surveyConfig(look, join(gitDir, 'config.worktree')) : [],
    isRecord || surveyHooks(look, join(common, 'hooks')),
    ...['modules', 'worktrees']
      .filter((name) => names.has(name))
      .map((name) => surveyInner(look, join(gitDir, name))),
  ])
  const settings = [...shared, ...own]

  // This is how a submodule's git directory names its files, however deep they lie.
  const workTree = valuesOf(settings, 'core.worktree').at(-1)
  const named = workTree === undefined ? undefined : await look.files.follow(pathFrom(gitDir, workTree))
  if (named && isLent(look.lent, named))
    await surveyRepository(look, { top: named, git: join(named, '.git') })

  for (const folder of new Set(valuesOf(settings, 'core.hookspath'))) {
    // husky names `.husky/_`, whose stubs run the scripts in the folder above.
    const hooks = pathFrom(named ?? top ?? gitDir, basename(folder) === '_' ? dirname(folder) : folder)
    const real = await look.files.follow(hooks)
    if (real !== undefined && isLent(look.lent, real)) await surveyHooks(look, real)
    // A folder outside shows in the setting itself, unless a link leads there.
    else if (real !== hooks) await enter(look, hooks, `the hooks folder ${hooks}`)
  }
}

export async function surveyRepository(look: Look, { top, git }: Repository): Promise<void> {
  const real = look.isNew('repository', git) ? await enter(look, git) : undefined
  const found = real === undefined ? undefined : await look.files.read(real)
  if (!found) return
  const gitDir = found.stats.isDirectory() ? real : await followPointer(look, git)
  if (gitDir) await surveyGitDir(look, gitDir, top)
}
