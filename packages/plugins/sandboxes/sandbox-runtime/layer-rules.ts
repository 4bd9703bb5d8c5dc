import { dirname } from 'node:path'
import type {
  FsReadRestrictionConfig,
  FsWriteRestrictionConfig,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-schemas.js'
import { type AccessRule, contains } from '@paddock/plugin-kit/in-place/plan-paths'

/**
 * The library's lists cannot nest: a writable folder inside a read-only or hidden one comes out read-only
 * or hidden. So it is given the outermost rules, and those inside them follow its own, shallow before deep.
 */
export interface Layers {
  outer: AccessRule[]
  nested: AccessRule[]
}

const inOrder = (rules: AccessRule[]): AccessRule[] =>
  [...new Map(rules.map((rule) => [rule.path, rule])).values()].sort((a, b) => a.path.length - b.path.length)

/** The deepest of the ordered `rules` that covers `path`. */
export const ruleFor = (path: string, rules: AccessRule[]): AccessRule | undefined =>
  rules.findLast((rule) => contains(rule.path, path))

/** Renaming a folder above a rule would carry what it covers to a path that no rule names. */
function pinsBetween(around: AccessRule, { path }: AccessRule): AccessRule[] {
  const pins: AccessRule[] = []
  if (around.access !== 'write') return pins
  for (let above = dirname(path); above !== around.path; above = dirname(above))
    pins.push({ path: above, access: 'write' })
  return pins
}

/** Everything that no rule covers is hidden. Of two rules for one path, the later holds. */
export function layerRules(rules: AccessRule[]): Layers {
  const kept: AccessRule[] = []
  const outer: AccessRule[] = []
  const nested: AccessRule[] = []
  for (const rule of inOrder(rules)) {
    const around = ruleFor(rule.path, kept)
    if (rule.access !== 'write' && rule.access === (around?.access ?? 'none')) continue
    kept.push(rule)
    if (around) nested.push(...pinsBetween(around, rule), rule)
    else outer.push(rule)
  }
  return { outer, nested: inOrder(nested) }
}

/** The library allows every read unless told otherwise. Its `literal` lists take no `*` or `[` for a pattern. */
export function libraryConfig(
  { outer }: Layers,
  hidden: string[],
): { readConfig: FsReadRestrictionConfig; writeConfig: FsWriteRestrictionConfig } {
  const writable = outer.filter(({ access }) => access === 'write')
  return {
    readConfig: { denyOnly: hidden, literalAllowWithinDeny: outer.map(({ path }) => path) },
    writeConfig: { allowOnly: [], literalAllowOnly: writable.map(({ path }) => path), denyWithinAllow: [] },
  }
}
