import { hourlyJob } from '@/platform/jobs/job'

/** Dead invitations and tokens stay a while, so that they can still say why they are dead. */
const KEEP_MS = 90 * 86_400_000

export const pruneTeamsJob = hourlyJob('prune-teams', async ({ db }) => {
  const where = { expiresAt: { lt: new Date(Date.now() - KEEP_MS) } }
  await db.invitation.deleteMany({ where })
  await db.apiToken.deleteMany({ where })
})
