import { pruneAccountsJob } from '@/features/accounts/server'
import { pruneEgressJob } from '@/features/agents/server'
import { expireApprovalJob } from '@/features/approvals/server'
import { pruneAuditJob } from '@/features/audit/server'
import { chargeLostCallJob } from '@/features/budgets/server'
import { loseNodeJob, nudgeNodeJob } from '@/features/node-link/server'
import { pruneNodesJob } from '@/features/nodes/server'
import { pruneTeamsJob } from '@/features/teams/server'
import { pruneAttachmentsJob, pruneDeletedThreadsJob } from '@/features/threads/server'
import { abandonTurnJob } from '@/features/turns/server'
import { type Job, hourlyJob } from '@/platform/jobs/job'

/** The embedded database has no autovacuum. */
const vacuumJob = hourlyJob('vacuum', async ({ db, config }) => {
  if (!config.settings.DATABASE_URL) await db.$executeRaw`VACUUM ANALYZE`
})

export const jobs: Job[] = [
  expireApprovalJob,
  abandonTurnJob,
  chargeLostCallJob,
  nudgeNodeJob,
  loseNodeJob,
  pruneAccountsJob,
  pruneTeamsJob,
  pruneAuditJob,
  pruneNodesJob,
  pruneEgressJob,
  pruneAttachmentsJob,
  pruneDeletedThreadsJob,
  vacuumJob,
]
