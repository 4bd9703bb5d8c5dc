import type { TokenUsage } from '@paddock/contracts/model'
import type { Prisma } from '@paddock/db/client'
import type { Scope } from '@/platform/scope'

export interface UsageTotals extends TokenUsage {
  calls: number
  /** Of the calls whose cost is known. Null if none is. */
  costUsd: number | null
  /** Calls with no price, or whose provider never said what they used. */
  unpricedCalls: number
}

export interface UsageLine extends UsageTotals {
  agent: string
  provider: string
  model: string
}

const TOTALS = {
  _sum: {
    inputTokens: true,
    outputTokens: true,
    cacheReadTokens: true,
    cacheWriteTokens: true,
    costUsd: true,
  },
  _count: { _all: true, costUsd: true },
} as const

function totalsOf({
  _sum: sum,
  _count: count,
}: Prisma.GetUsageRecordAggregateType<typeof TOTALS>): UsageTotals {
  return {
    calls: count._all,
    inputTokens: sum.inputTokens ?? 0,
    outputTokens: sum.outputTokens ?? 0,
    cacheReadTokens: sum.cacheReadTokens ?? 0,
    cacheWriteTokens: sum.cacheWriteTokens ?? 0,
    costUsd: sum.costUsd?.toNumber() ?? null,
    unpricedCalls: count._all - count.costUsd,
  }
}

export async function usageOfTurn({ db }: Scope, turnId: string): Promise<UsageTotals> {
  return totalsOf(await db.usageRecord.aggregate({ where: { turnId }, ...TOTALS }))
}

export async function usageSince(
  { db }: Scope,
  since: Date,
): Promise<{ total: UsageTotals; lines: UsageLine[] }> {
  const where = { at: { gte: since } }
  const total = await db.usageRecord.aggregate({ where, ...TOTALS })
  const groups = await db.usageRecord.groupBy({
    by: ['agentName', 'providerName', 'model'],
    where,
    orderBy: [{ agentName: 'asc' }, { model: 'asc' }],
    ...TOTALS,
  })
  return {
    total: totalsOf(total),
    lines: groups.map((group) => ({
      agent: group.agentName,
      provider: group.providerName,
      model: group.model,
      ...totalsOf(group),
    })),
  }
}
