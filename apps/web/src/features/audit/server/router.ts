import { fromJson } from '@/platform/db/json'
import { olderThan, pageSchema, toPage } from '@/platform/db/page'
import { procedure, router } from '@/platform/trpc'

export const auditRouter = router({
  /** Newest first. */
  list: procedure('audit.read')
    .input(pageSchema)
    .query(async ({ ctx, input: { limit, cursor } }) => {
      const entries = await ctx.scope.db.auditEntry.findMany({
        where: olderThan(cursor, 'at'),
        orderBy: [{ at: 'desc' }, { id: 'desc' }],
        take: limit + 1,
      })
      return toPage(
        entries,
        limit,
        ({ at }) => at,
        ({ id, at, actorName, address, action, target, detail }) => ({
          id,
          at: at.toISOString(),
          actor: actorName,
          address,
          action,
          target,
          detail: fromJson<Record<string, unknown>>(detail),
        }),
      )
    }),
})
