import { z } from 'zod'
import { pageSchema, olderThan, toPage } from '@/platform/db/page'
import { procedure, router } from '@/platform/trpc'
import { usageSince } from './usage-totals'

export const usageRouter = router({
  summary: procedure('usage.read')
    .input(z.object({ days: z.int().min(1).max(3660).default(30) }))
    .query(({ ctx, input }) => usageSince(ctx.scope, new Date(Date.now() - input.days * 86_400_000))),

  /** Each model call, newest first. */
  calls: procedure('usage.read')
    .input(pageSchema)
    .query(async ({ ctx, input: { limit, cursor } }) => {
      const rows = await ctx.scope.db.usageRecord.findMany({
        where: olderThan(cursor, 'at'),
        orderBy: [{ at: 'desc' }, { id: 'desc' }],
        take: limit + 1,
        omit: { teamId: true, agentId: true, userId: true },
      })
      return toPage(
        rows,
        limit,
        ({ at }) => at,
        ({ at, agentName, providerName, turnId, costUsd, ...rest }) => ({
          ...rest,
          at: at.toISOString(),
          agent: agentName,
          provider: providerName,
          turn: turnId,
          costUsd: costUsd?.toNumber() ?? null,
        }),
      )
    }),
})
