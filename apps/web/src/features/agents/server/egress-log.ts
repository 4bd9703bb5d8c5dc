import type { EgressEntry } from '@paddock/contracts/protocol/node-events'
import { announce } from '@/platform/announce'
import { type Page, type PageRequest, olderThan, toPage } from '@/platform/db/page'
import { hourlyJob } from '@/platform/jobs/job'
import type { Scope, Transaction } from '@/platform/scope'

const KEEP_MS = 30 * 86_400_000

export interface EgressView extends EgressEntry {
  id: string
  at: string
}

export async function recordEgress(
  tx: Transaction,
  agentId: string,
  entry: EgressEntry,
  at: Date,
): Promise<void> {
  await tx.db.egressRecord.createMany({ data: { ...entry, teamId: tx.teamId, agentId, at } })
  announce(tx, 'agents.network')
}

export async function listEgress(
  { db }: Scope,
  agentId: string,
  { limit, cursor }: PageRequest,
): Promise<Page<EgressView>> {
  const rows = await db.egressRecord.findMany({
    where: { agentId, ...olderThan(cursor, 'at') },
    orderBy: [{ at: 'desc' }, { id: 'desc' }],
    take: limit + 1,
    omit: { teamId: true, agentId: true },
  })
  return toPage(
    rows,
    limit,
    ({ at }) => at,
    (row) => ({
      ...row,
      at: row.at.toISOString(),
      verdict: row.verdict as EgressEntry['verdict'],
      reason: row.reason ?? undefined,
    }),
  )
}

export const pruneEgressJob = hourlyJob('prune-egress', async ({ db }) => {
  await db.egressRecord.deleteMany({ where: { at: { lt: new Date(Date.now() - KEEP_MS) } } })
})
