import { capsSchema } from '@paddock/contracts/budget'
import { emailSchema } from '@paddock/contracts/names'
import { Prisma } from '@paddock/db/client'
import { z } from 'zod'
import { refreshAgents } from '@/features/agents/server'
import { findMember, lockTeam } from '@/features/teams/server'
import { announce } from '@/platform/announce'
import { audit } from '@/platform/audit'
import { procedure, router } from '@/platform/trpc'
import { listBudgets } from './list-budgets'
import { budgetChannel } from './settle-call'

export const budgetsRouter = router({
  list: procedure('usage.read').query(({ ctx }) => listBudgets(ctx.scope)),

  /**
   * Replaces the caps of the team, of each member by default, or of one member. Null removes them, which puts
   * a member back on the default. An agent's are `[budget]` in its spec.
   */
  set: procedure('team.manage')
    .input(
      z.object({
        for: z.union([z.enum(['team', 'members']), z.object({ member: emailSchema })]),
        caps: capsSchema.nullable(),
      }),
    )
    .mutation(({ ctx, input }) =>
      ctx.scope.transact(async (tx) => {
        const team = await lockTeam(tx)
        const caps = input.caps ?? Prisma.DbNull
        if (typeof input.for === 'string') {
          await tx.db.team.updateMany({ data: input.for === 'team' ? { caps } : { memberCaps: caps } })
          await audit(tx, 'budget.set', team.name, input)
        } else {
          const { userId } = await findMember(tx, input.for.member)
          await tx.db.member.updateMany({ where: { userId }, data: { caps } })
          await audit(tx, 'budget.set', input.for.member, { caps: input.caps })
        }
        await refreshAgents(tx, { provider: { onNode: true } })
        tx.afterCommit(() => tx.bus.publish(budgetChannel(tx.teamId), 'changed'))
        announce(tx, 'budgets')
      }),
    ),
})
