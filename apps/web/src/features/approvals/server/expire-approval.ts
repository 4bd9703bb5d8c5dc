import type { ApprovalRequest } from '@paddock/contracts/protocol/node-events'
import { lockThread } from '@/features/threads/server'
import { audit } from '@/platform/audit'
import { fromJson } from '@/platform/db/json'
import type { Job } from '@/platform/jobs/job'
import { systemScope } from '@/platform/scope'
import { settleApproval } from './settle-approval'

export const EXPIRE_APPROVAL = 'expire-approval'

const overdue = (): { state: 'pending'; expiresAt: { lte: Date } } => ({
  state: 'pending',
  expiresAt: { lte: new Date() },
})

/** Silence denies. */
export const expireApprovalJob: Job = {
  name: EXPIRE_APPROVAL,
  everyMs: 5000,
  due: async ({ db }) =>
    (await db.approval.findMany({ where: overdue(), select: { id: true } })).map(({ id }) => id),
  async run(platform, id) {
    const approval = await platform.db.approval.findUnique({
      where: { id, ...overdue() },
      include: { agent: true },
    })
    if (!approval) return
    await systemScope(platform, approval.teamId).transact(async (tx) => {
      await lockThread(tx, approval.threadId)
      if (!(await settleApproval(tx, id, { outcome: 'expired' }))) return
      await audit(tx, 'approval.expire', approval.agent.name, {
        id,
        tool: fromJson<ApprovalRequest>(approval.request).tool,
      })
    })
  },
}
