import { dirname } from 'node:path'
import { type Look, enter, pathFrom, readText } from './look'
import { type Setting, parseConfig } from './parse-config'
import { runsProgram } from './runs-program'

const INCLUDE = /^include(?:if\..*)?\.path$/s
/** Git's own limit. */
const MAX_INCLUDE_DEPTH = 10

/** Follows every include, whatever its condition. Returns the settings that say where else to look. */
export async function surveyConfig(look: Look, path: string, what = path, depth = 0): Promise<Setting[]> {
  const real = depth > MAX_INCLUDE_DEPTH ? undefined : await enter(look, path, what)
  if (real === undefined) return []
  const settings = parseConfig(await readText(look, real))

  const prints = new Map<string, string>()
  for (const [key, value] of settings.filter(runsProgram))
    prints.set(key, `${prints.get(key) ?? ''}${value}\0`)
  for (const [key, print] of prints) look.note(`${key} in ${real}`, print)

  const places = [settings.filter(([key]) => key === 'core.hookspath' || key === 'core.worktree')]
  for (const [key, value] of settings) {
    if (!INCLUDE.test(key) || look.files.isCutShort()) continue
    const included = pathFrom(dirname(path), value)
    places.push(await surveyConfig(look, included, `the include of ${value} in ${real}`, depth + 1))
  }
  return places.flat()
}
