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

const TOKENS_AND_COST = {
  inputTokens: true,
  outputTokens: true,
  cacheReadTokens: true,
  cacheWriteTokens: true,
  costUsd: true,
} as const

export const DAY_SUMS = { ...TOKENS_AND_COST, calls: true, unpricedCalls: true } as const

export function totalsOf(sum: Prisma.UsageDaySumAggregateOutputType): UsageTotals {
  const calls = sum.calls ?? 0
  const unpricedCalls = sum.unpricedCalls ?? 0
  return {
    calls,
    inputTokens: sum.inputTokens ?? 0,
    outputTokens: sum.outputTokens ?? 0,
    cacheReadTokens: sum.cacheReadTokens ?? 0,
    cacheWriteTokens: sum.cacheWriteTokens ?? 0,
    costUsd: calls > unpricedCalls ? (sum.costUsd?.toNumber() ?? null) : null,
    unpricedCalls,
  }
}

export async function usageOfTurn({ db }: Scope, turnId: string): Promise<UsageTotals> {
  const { _sum: sum, _count: count } = await db.usageRecord.aggregate({
    where: { turnId },
    _sum: TOKENS_AND_COST,
    _count: { _all: true, costUsd: true },
  })
  return totalsOf({ ...sum, calls: count._all, unpricedCalls: count._all - count.costUsd })
}
