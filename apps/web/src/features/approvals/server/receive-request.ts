import { durationMs } from '@paddock/contracts/duration'
import type { ApprovalRequest } from '@paddock/contracts/protocol/node-events'
import { conditionOf, specOf } from '@/features/agents/server'
import { sendCommand } from '@/features/nodes/server'
import { OPEN_STATES, appendEvents, lockThread } from '@/features/threads/server'
import { announce } from '@/platform/announce'
import type { NodeActor } from '@/platform/authz/actors'
import { toJson } from '@/platform/db/json'
import type { Transaction } from '@/platform/scope'
import { EXPIRE_APPROVAL } from './expire-approval'
import { judge } from './rules/judge'
import { suggestRules } from './rules/suggest-rules'

/** Judges what a node asks: answers at once where a rule decides, and otherwise stores the question for a person. */
export async function receiveRequest(
  tx: Transaction<NodeActor>,
  { id: turnId, threadId }: { id: string; threadId: string },
  request: ApprovalRequest,
): Promise<void> {
  await lockThread(tx, threadId)
  const turn = await tx.db.turn.findUniqueOrThrow({
    where: { id: turnId },
    include: { agent: { include: { approvalRules: true } } },
  })
  const answer = (outcome: 'allowed' | 'denied' | 'cancelled', reason?: string): Promise<void> =>
    sendCommand(tx, tx.actor.id, { type: 'answer_approval', approvalId: request.id, outcome, reason })
  if (!OPEN_STATES.includes(turn.state) || turn.stopRequestedAt)
    return answer('cancelled', 'The turn has ended.')

  const { agent } = turn
  const { tools } = specOf(agent)
  const folder = conditionOf(agent)?.folder ?? '/'
  const verdict = judge(request, { tools, folder, granted: agent.approvalRules.map(({ rule }) => rule) })
  if (verdict.kind === 'allow') return answer('allowed')
  if (verdict.kind === 'deny') {
    const text = `A call to ${request.tool} was denied by the rule ${verdict.rule} in [tools] deny.`
    await appendEvents(tx, turn, [{ type: 'notice', level: 'warning', text }])
    return answer('denied', text)
  }

  const { id, tool, input, callId, diffs } = request
  const alwaysRules = suggestRules(request, folder)
  const expiresAt = new Date(Date.now() + durationMs(tools.approval_timeout))
  await tx.db.approval.createMany({
    data: {
      id,
      teamId: tx.teamId,
      agentId: agent.id,
      threadId,
      turnId,
      request: toJson(request),
      alwaysRules,
      expiresAt,
    },
  })
  await appendEvents(tx, turn, [
    {
      type: 'permission_request',
      id,
      tool,
      input,
      callId,
      diffs,
      alwaysRules,
      expiresAt: expiresAt.toISOString(),
    },
  ])
  tx.afterCommit(() => tx.jobs.enqueue(EXPIRE_APPROVAL, id, expiresAt))
  announce(tx, 'approvals', 'threads.list', 'threads.get')
}
