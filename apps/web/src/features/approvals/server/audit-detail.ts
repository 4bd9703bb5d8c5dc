import type { ApprovalRequest } from '@paddock/contracts/protocol/node-events'
import type { Agent } from '@paddock/db/client'
import { conditionOf } from '@/features/agents/server'
import { subjectsOf } from './rules/subject'

/** What the audit log keeps of a tool call: its command, path or host, and none of its content. */
export function auditDetail(
  agent: Agent,
  request: ApprovalRequest,
): { id: string; tool: string; subject?: string } {
  const subjects = subjectsOf(request, conditionOf(agent)?.folder ?? '/')
  const subject = subjects.map(({ text }) => text.slice(0, 2000)).join(' ') || undefined
  return { id: request.id, tool: request.tool, subject }
}
