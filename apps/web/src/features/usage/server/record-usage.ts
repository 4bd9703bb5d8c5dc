import type { CallOutcome, TokenUsage } from '@paddock/contracts/model'
import { type Agent, Prisma, type Provider, type Turn } from '@paddock/db/client'
import { announce } from '@/platform/announce'
import { providerEntry } from '@/platform/plugins'
import type { Scope } from '@/platform/scope'

const NOTHING: TokenUsage = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 }

export type MeteredTurn = Pick<Turn, 'id' | 'authorId'> & { agent: Agent & { provider: Provider } }

/** Cached input is charged as input, since a provider has one input price. Null means unknown, never free. */
function costOf({ priceIn, priceOut }: Provider, { status, usage }: CallOutcome): Prisma.Decimal | null {
  if (priceIn === null || priceOut === null) return null
  if (!usage) return status >= 400 ? new Prisma.Decimal(0) : null
  const input = new Prisma.Decimal(priceIn).times(
    usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens,
  )
  return input.plus(new Prisma.Decimal(priceOut).times(usage.outputTokens)).dividedBy(1_000_000)
}

export async function recordUsage(
  scope: Scope,
  turn: MeteredTurn,
  outcome: CallOutcome,
  at: Date,
): Promise<void> {
  const { agent } = turn
  const { scripted } = providerEntry(scope.plugins, agent.provider.kind).manifest
  await scope.db.usageRecord.createMany({
    data: {
      teamId: scope.teamId,
      at,
      agentId: agent.id,
      agentName: agent.name,
      turnId: turn.id,
      userId: turn.authorId,
      providerName: agent.provider.name,
      model: outcome.model,
      status: outcome.status,
      ...(outcome.usage ?? NOTHING),
      costUsd: scripted ? 0 : costOf(agent.provider, outcome),
      durationMs: outcome.durationMs,
    },
  })
  announce(scope, 'usage')
}
