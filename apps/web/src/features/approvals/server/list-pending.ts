import type { ApprovalRequest } from '@paddock/contracts/protocol/node-events'
import type { FileDiff } from '@paddock/contracts/thread-events'
import { fromJson } from '@/platform/db/json'
import type { Scope } from '@/platform/scope'

const MAX_LISTED = 500

export interface ApprovalView {
  id: string
  agent: string
  tool: string
  input: unknown
  diffs: FileDiff[]
  thread: string
  threadId: string
  /** The rules that answering "always" would add. */
  alwaysRules: string[]
  createdAt: string
  expiresAt: string
}

/** The oldest first, since those expire first. */
export async function listPending({ db }: Scope): Promise<ApprovalView[]> {
  const named = { select: { name: true } }
  const approvals = await db.approval.findMany({
    where: { state: 'pending', expiresAt: { gt: new Date() } },
    orderBy: { createdAt: 'asc' },
    take: MAX_LISTED,
    include: { agent: named, thread: named },
  })
  return approvals.map(({ id, agent, thread, threadId, request, alwaysRules, createdAt, expiresAt }) => {
    const { tool, input, diffs = [] } = fromJson<ApprovalRequest>(request)
    const times = { createdAt: createdAt.toISOString(), expiresAt: expiresAt.toISOString() }
    return { id, agent: agent.name, tool, input, diffs, thread: thread.name, threadId, alwaysRules, ...times }
  })
}
