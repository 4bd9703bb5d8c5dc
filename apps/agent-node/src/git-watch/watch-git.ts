import type { AgentPlan } from '../sandbox/plan-agent'
import { type Survey, surveyGit } from './survey-git'

const MAX_NAMED = 10
const MAX_NAME = 300

const INCOMPLETE =
  'Git hooks and config in the lent folders could not all be checked, because there are too many or the ' +
  'disk is slow. They run outside the sandbox, so look at them before you next use git there.'

/** Names are the agent's own choice. An address in a key may hold a password. */
function printable(what: string): string {
  const short = what.length > MAX_NAME ? `${what.slice(0, MAX_NAME / 2)}…${what.slice(-MAX_NAME / 2)}` : what
  return short.replaceAll(/[\p{C}\p{Zl}\p{Zp}]/gu, '?').replaceAll(/:\/\/[^/@ ]*@/g, '://')
}

/** What one survey lacks proves nothing unless that survey is whole. */
function listChanges(before: Survey, after: Survey): [verb: string, what: string][] {
  const changes: [string, string][] = []
  for (const [what, { print }] of after.findings) {
    const earlier = before.findings.get(what)
    if (earlier ? earlier.print !== print : before.isWhole)
      changes.push([earlier ? 'Changed' : 'Added', what])
  }
  changes.sort(([, a], [, b]) => (a < b ? -1 : 1))
  for (const [what, { source }] of before.findings) {
    // A repository that is gone runs nothing.
    if (after.isWhole && after.sources.has(source) && !after.findings.has(what))
      changes.push(['Removed', what])
  }
  return changes
}

function describeChanges(before: Survey, after: Survey): string | undefined {
  const changes = listChanges(before, after)
  const lines = [
    ...(changes.length > 0
      ? [
          'Git hooks or config that runs programs changed in a lent folder during this turn. ' +
            'They run outside the sandbox, so check them before you next use git there.',
        ]
      : []),
    ...changes.slice(0, MAX_NAMED).map(([verb, what]) => `${verb} ${printable(what)}.`),
    ...(changes.length > MAX_NAMED ? [`And ${changes.length - MAX_NAMED} more.`] : []),
    ...(before.isWhole && after.isWhole ? [] : [INCOMPLETE]),
  ]
  return lines.join('\n') || undefined
}

/** Call it before a turn, and its result after, for a warning if there is cause for one. Neither throws. */
export async function watchGit(plan: AgentPlan): Promise<() => Promise<string | undefined>> {
  const roots = plan.mounts
    .filter(({ source, access }) => access === 'write' && !(plan.folderIsOwn && source === plan.folder))
    .map(({ source }) => source)
  if (roots.length === 0) return () => Promise.resolve(undefined)
  const lent = { roots, masks: plan.masks }
  const before = await surveyGit(lent)
  return async () => describeChanges(before, await surveyGit(lent))
}
