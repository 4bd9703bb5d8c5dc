import { hourlyJob } from '@/platform/jobs/job'

/** Nodes keep what they sent for seven days. A watermark must outlast that, or they would send it again. */
const KEEP_MS = 30 * 86_400_000

export const pruneNodesJob = hourlyJob('prune-nodes', async ({ db }) => {
  const longAgo = new Date(Date.now() - KEEP_MS)
  await db.command.deleteMany({ where: { expiresAt: { lt: new Date() } } })
  await db.joinToken.deleteMany({ where: { expiresAt: { lt: longAgo } } })
  // An offline node may hold events that were stored but never acknowledged.
  await db.nodeStream.deleteMany({ where: { updatedAt: { lt: longAgo }, node: { online: true } } })
})
