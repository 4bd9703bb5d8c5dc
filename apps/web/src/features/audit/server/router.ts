import { z } from 'zod'
import { announce } from '@/platform/announce'
import { audit } from '@/platform/audit'
import { pageSchema } from '@/platform/db/page'
import { procedure, router } from '@/platform/trpc'
import { auditFilterSchema, auditWhere, listEntries } from './list-entries'
import { PRUNE_AUDIT } from './prune-entries'

/** So that no change of retention can erase what was just done. */
const LEAST_DAYS = 30

export const auditRouter = router({
  /** Newest first. */
  list: procedure('audit.read')
    .input(pageSchema.extend(auditFilterSchema.shape))
    .query(async ({ ctx: { scope }, input }) => listEntries(scope, await auditWhere(scope, input), input)),

  /** Null keeps entries for ever. */
  setRetention: procedure('team.own')
    .input(
      z.object({ days: z.int().min(LEAST_DAYS, `Keep at least ${LEAST_DAYS} days.`).max(36_500).nullable() }),
    )
    .mutation(({ ctx, input: { days } }) =>
      ctx.scope.transact(async (tx) => {
        const { name } = await tx.db.team.update({ where: { id: tx.teamId }, data: { auditDays: days } })
        await audit(tx, 'audit.set_retention', name, { days })
        tx.afterCommit(() => tx.jobs.enqueue(PRUNE_AUDIT, tx.teamId))
        announce(tx, 'teams', 'audit')
      }),
    ),
})
