import { homedir } from 'node:os'
import { join } from 'node:path'
import { findRepositories } from './find-repositories'
import { type Lent, isLent, openLentFiles } from './lent-files'
import type { Look } from './look'
import { surveyConfig } from './survey-config'
import { surveyHook, surveyHooks } from './survey-hooks'
import { surveyRepository } from './survey-repository'

const MAX_MS = 3000
/** For the steps under way to end. One on a disk that hangs never does. */
const GRACE_MS = 200

/** `[files] write` may name just a part of a git directory. */
const PARTS: [path: RegExp, survey: (look: Look, path: string) => Promise<unknown>][] = [
  [/\.git\/config$/, surveyConfig],
  [/\.git\/hooks$/, surveyHooks],
  [/\.git\/hooks\/[^/]+$/, surveyHook],
]

export interface Survey {
  /** What could make git run a program, by its description. `print` changes when it does. */
  findings: Map<string, { print: string; source: string }>
  /** The repositories and single files that the findings came from. */
  sources: Set<string>
  isWhole: boolean
}

async function fill({ findings, sources }: Survey, lent: Lent, signal: AbortSignal): Promise<boolean> {
  const files = openLentFiles(lent, signal)
  const visited = new Set<string>()
  function lookAt(source: string): Look {
    sources.add(source)
    return {
      lent,
      files,
      note: (what, print) => void findings.set(what, { print, source }),
      isNew: (...words) => visited.size < visited.add(words.join('\0')).size,
    }
  }
  const ownersConfigs = ['.gitconfig', '.config/git/config'].map((name) => join(homedir(), name))
  const repositories = (await findRepositories(files, lent.roots)).filter(({ top }) => isLent(lent, top))
  await Promise.all([
    ...repositories.map((found) => surveyRepository(lookAt(found.git), found)),
    ...ownersConfigs.filter((path) => isLent(lent, path)).map((path) => surveyConfig(lookAt(path), path)),
    ...PARTS.flatMap(([part, survey]) =>
      lent.roots.filter((root) => part.test(root)).map((root) => survey(lookAt(root), root)),
    ),
  ])
  return !files.isCutShort()
}

/** Looks at every repository in the lent paths, without running git. Never throws. */
export async function surveyGit(lent: Lent): Promise<Survey> {
  const survey: Survey = { findings: new Map(), sources: new Set(), isWhole: false }
  let timer: NodeJS.Timeout | undefined
  const givenUp = new Promise<false>((resolve) => (timer = setTimeout(resolve, MAX_MS + GRACE_MS, false)))
  const filled = fill(survey, lent, AbortSignal.timeout(MAX_MS)).catch(() => false)
  survey.isWhole = await Promise.race([filled, givenUp])
  clearTimeout(timer)
  return survey
}
