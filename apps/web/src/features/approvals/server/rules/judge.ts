import type { AgentSpec } from '@paddock/contracts/agent-spec'
import { NETWORK_TOOL } from '@paddock/contracts/protocol/node-events'
import { matchesGlob } from '@paddock/contracts/glob'
import { possibleCommands, splitCommand } from './split-command'
import { type Subject, type ToolUse, subjectsOf } from './subject'

export interface Policy {
  tools: Pick<AgentSpec['tools'], 'approve' | 'allow' | 'deny'>
  /** The rules that "always" answers added. */
  granted: string[]
  folder: string
}

export type Verdict = { kind: 'allow' } | { kind: 'ask' } | { kind: 'deny'; rule: string }

interface Rule {
  text: string
  /** Null for a rule about the whole tool. */
  pattern: string | null
}

/** Deny beats everything. Neither `auto` nor a wildcard opens the network: `[network]` has its own switch. */
export function judge(use: ToolUse, { tools, granted, folder }: Policy): Verdict {
  const subjects = subjectsOf(use, folder)
  const suspects = subjects.flatMap(({ kind, text }) => (kind === 'command' ? possibleCommands(text) : text))
  const denial = rulesFor(use.tool, tools.deny).find(
    ({ pattern }) => pattern === null || suspects.some((text) => matches(pattern, text)),
  )
  if (denial) return { kind: 'deny', rule: denial.text }

  if (use.tool !== NETWORK_TOOL && (use.readOnly || tools.approve === 'auto')) return { kind: 'allow' }
  return { kind: isAllowed(subjects, rulesFor(use.tool, [...tools.allow, ...granted])) ? 'allow' : 'ask' }
}

function isAllowed(subjects: Subject[], rules: Rule[]): boolean {
  if (rules.some(({ pattern }) => pattern === null)) return true
  const parts = subjects.flatMap(({ kind, text }) => (kind === 'command' ? splitCommand(text) : text))
  const isCovered = (part: string | null): boolean =>
    part !== null && rules.some(({ pattern }) => pattern !== null && matches(pattern, part))
  return parts.length > 0 && parts.every(isCovered)
}

function rulesFor(tool: string, texts: string[]): Rule[] {
  return texts.flatMap((text) => {
    const open = text.indexOf('(')
    const name = (open === -1 ? text : text.slice(0, open)).trim().toLowerCase()
    const applies = tool === NETWORK_TOOL ? name === tool : matchesGlob(name, tool.toLowerCase())
    return applies ? [{ text, pattern: open === -1 ? null : text.slice(open + 1, -1).trim() }] : []
  })
}

/** `npm test *` covers `npm test` with or without arguments, and not `npm testing`. */
function matches(pattern: string, text: string): boolean {
  return matchesGlob(pattern, text) || (pattern.endsWith(' *') && matchesGlob(pattern.slice(0, -2), text))
}
