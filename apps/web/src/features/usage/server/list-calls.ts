import type { UsageRecord } from '@paddock/db/client'
import { peopleOf } from '@/features/teams/server'
import { type Page, type PageRequest, olderThan, toPage } from '@/platform/db/page'
import type { Scope } from '@/platform/scope'
import { DAY_MS } from './days'
import type { Selection } from './usage-filter'

type Renamed = 'teamId' | 'agentId' | 'userId' | 'at' | 'agentName' | 'providerName' | 'turnId' | 'costUsd'

export interface CallView extends Omit<UsageRecord, Renamed> {
  at: string
  agent: string
  /** An email. */
  member: string
  provider: string
  turn: string
  costUsd: number | null
}

/** Newest first. */
export async function listCalls(
  scope: Scope,
  { first, last, userId, agent }: Selection,
  { limit, cursor }: PageRequest,
): Promise<Page<CallView>> {
  const rows = await scope.db.usageRecord.findMany({
    where: {
      userId,
      ...agent,
      at: { gte: first, lt: new Date(last.getTime() + DAY_MS) },
      AND: olderThan(cursor, 'at'),
    },
    orderBy: [{ at: 'desc' }, { id: 'desc' }],
    take: limit + 1,
    omit: { teamId: true, agentId: true },
  })
  const personOf = await peopleOf(scope)
  return toPage(
    rows,
    limit,
    ({ at }) => at,
    ({ at, agentName, providerName, turnId, userId: author, costUsd, ...rest }) => ({
      ...rest,
      at: at.toISOString(),
      agent: agentName,
      member: personOf(author).email,
      provider: providerName,
      turn: turnId,
      costUsd: costUsd?.toNumber() ?? null,
    }),
  )
}
