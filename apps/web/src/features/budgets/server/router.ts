import { type Caps, PERIODS, type Period, capsSchema } from '@paddock/contracts/budget'
import { emailSchema } from '@paddock/contracts/names'
import { Prisma } from '@paddock/db/client'
import { z } from 'zod'
import { findMember, lockTeam } from '@/features/teams/server'
import { announce } from '@/platform/announce'
import { audit } from '@/platform/audit'
import type { MemberScope } from '@/platform/authz/authorize'
import { knownTo, oversees } from '@/platform/authz/grants'
import { fromJson } from '@/platform/db/json'
import { procedure, router } from '@/platform/trpc'
import { budgetChannel } from './settle-call'
import { type Payer, WARN_AT, agentPayer, memberPayer, spentBy, teamPayer } from './standing'

interface PeriodView {
  /** Null: no cap. */
  cap: number | null
  spent: number
  /** At or past 80% of the cap. */
  warning: boolean
}

export interface BudgetView extends Record<Period, PeriodView> {
  kind: Payer['kind']
  name: string
  /** For a member: who they are, and whether the caps are theirs or the team's default. */
  email?: string
  custom?: boolean
}

const hasCap = ({ caps }: Payer): boolean => PERIODS.some((period) => caps[period] !== undefined)

/** Admins see the team, every member and every capped agent. Others see themselves, and the caps that can stop them. */
async function listBudgets(scope: MemberScope): Promise<{ budgets: BudgetView[]; memberDefault: Caps }> {
  const { db, actor } = scope
  const seesAll = oversees(actor)
  const team = await db.team.findFirstOrThrow()
  const members = await db.member.findMany({
    where: seesAll ? {} : { userId: actor.id },
    orderBy: { user: { email: 'asc' } },
    include: { user: true },
  })
  const agents = await db.agent.findMany({ where: knownTo(actor), orderBy: { name: 'asc' } })

  const now = new Date()
  async function view(payer: Payer, who: Pick<BudgetView, 'name' | 'email' | 'custom'>): Promise<BudgetView> {
    const spent = await spentBy(scope, payer, now)
    const during = (period: Period): PeriodView => {
      const cap = payer.caps[period] ?? null
      return { cap, spent: spent[period], warning: cap !== null && spent[period] >= cap * WARN_AT }
    }
    return { kind: payer.kind, ...who, day: during('day'), month: during('month') }
  }
  const budgets = await Promise.all([
    ...(seesAll || hasCap(teamPayer(team)) ? [view(teamPayer(team), { name: team.name })] : []),
    ...members.map((member) => {
      const { name, email } = member.user
      return view(memberPayer(team, member.userId, member), { name, email, custom: member.caps !== null })
    }),
    ...agents.flatMap((agent) =>
      hasCap(agentPayer(agent)) ? view(agentPayer(agent), { name: agent.name }) : [],
    ),
  ])
  return { budgets, memberDefault: fromJson<Caps | null>(team.memberCaps) ?? {} }
}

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
        tx.afterCommit(() => tx.bus.publish(budgetChannel(tx.teamId), 'changed'))
        announce(tx, 'budgets')
      }),
    ),
})
