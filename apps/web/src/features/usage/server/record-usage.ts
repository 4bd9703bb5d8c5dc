import type { TokenUsage } from '@paddock/contracts/model'
import type { UsageRecord } from '@paddock/db/client'
import { announce } from '@/platform/announce'
import type { Transaction } from '@/platform/scope'
import { dayOf } from './days'

/** Whose a model call is, by the names that they had then. */
export type CallOrigin = Pick<
  UsageRecord,
  'at' | 'agentId' | 'agentName' | 'turnId' | 'userId' | 'providerName' | 'model'
>

export interface Charge extends Pick<UsageRecord, 'status' | 'durationMs' | 'assumed'> {
  tokens: TokenUsage
  /** Null means unknown, never free. */
  costUsd: number | null
}

/** Stores a call and adds it to its day's sums, which is all that pages and caps read. Safe to repeat. */
export async function recordUsage(
  tx: Transaction,
  id: string,
  origin: CallOrigin,
  { tokens, ...charge }: Charge,
): Promise<void> {
  const { teamId } = tx
  const { at, agentId, agentName, turnId, userId, providerName, model } = origin
  const costUsd = charge.costUsd?.toFixed(9) ?? null
  const agent = { agentId, agentName, providerName, model }
  const { count } = await tx.db.usageRecord.createMany({
    data: { id, teamId, at, turnId, userId, ...agent, ...tokens, ...charge, costUsd },
    skipDuplicates: true,
  })
  if (count === 0) return

  const day = dayOf(at)
  const sums = [
    { teamId, day, grain: 'detail', userId, ...agent },
    { teamId, day, grain: 'agent', userId: '', ...agent },
    { teamId, day, grain: 'member', userId, agentId: '', agentName: '', providerName: '', model: '' },
  ] as const
  await tx.db.usageDay.createMany({ data: [...sums], skipDuplicates: true })
  await tx.db.usageDay.updateMany({
    where: { OR: [...sums] },
    data: {
      calls: { increment: 1 },
      unpricedCalls: { increment: costUsd === null ? 1 : 0 },
      inputTokens: { increment: tokens.inputTokens },
      outputTokens: { increment: tokens.outputTokens },
      cacheReadTokens: { increment: tokens.cacheReadTokens },
      cacheWriteTokens: { increment: tokens.cacheWriteTokens },
      costUsd: { increment: costUsd ?? 0 },
    },
  })
  announce(tx, 'usage', 'budgets')
}
