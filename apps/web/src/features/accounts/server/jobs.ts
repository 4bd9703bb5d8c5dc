import { hourlyJob } from '@/platform/jobs/job'

/** Spent links stay a while, so that they can still say "used" or "expired". */
const KEEP_LINKS_MS = 30 * 86_400_000

export const pruneAccountsJob = hourlyJob('prune-accounts', async ({ db }) => {
  const expired = { expiresAt: { lt: new Date() } }
  await db.session.deleteMany({ where: expired })
  await db.deviceLogin.deleteMany({ where: expired })
  await db.accountLink.deleteMany({ where: { expiresAt: { lt: new Date(Date.now() - KEEP_LINKS_MS) } } })
})
