import type { Caps, Period } from '@paddock/contracts/budget'
import type { MemberScope } from '@/platform/authz/authorize'
import { knownTo, oversees } from '@/platform/authz/grants'
import { fromJson } from '@/platform/db/json'
import {
  type Payer,
  WARN_AT,
  agentPayer,
  hasCap,
  idOf,
  memberPayer,
  spentBy,
  startOf,
  teamPayer,
} from './standing'

const MAX_REFUSALS = 200

interface PeriodView {
  /** Null: no cap. */
  cap: number | null
  spent: number
  /** At or past 80% of the cap. */
  warning: boolean
  /** Nearly spent and refusing calls. A cap that holds is seldom spent to the last cent. */
  reached: boolean
}

export interface BudgetView extends Record<Period, PeriodView> {
  kind: Payer['kind']
  name: string
  /** For a member: who they are, and whether the caps are theirs or the team's default. */
  email?: string
  custom?: boolean
}

/** Admins see the team, every member and every capped agent. Others see themselves, and the caps that can stop them. */
export async function listBudgets(
  scope: MemberScope,
): Promise<{ budgets: BudgetView[]; memberDefault: Caps }> {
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
  const refusals = await db.auditEntry.findMany({
    where: { action: 'budget.refuse', at: { gte: startOf('month', now) } },
    orderBy: { at: 'desc' },
    take: MAX_REFUSALS,
    select: { at: true, detail: true },
  })
  const hasRefused = (payer: Payer, period: Period): boolean =>
    refusals.some(({ at, detail }) => {
      const by = fromJson<{ payer: string; period: Period; cap: number }>(detail)
      return (
        by.payer === idOf(payer) &&
        by.period === period &&
        by.cap === payer.caps[period] &&
        at >= startOf(period, now)
      )
    })
  async function view(payer: Payer, who: Pick<BudgetView, 'name' | 'email' | 'custom'>): Promise<BudgetView> {
    const spent = await spentBy(scope, payer, now)
    const during = (period: Period): PeriodView => {
      const cap = payer.caps[period] ?? null
      const warning = cap !== null && spent[period] >= cap * WARN_AT
      return {
        cap,
        spent: spent[period],
        warning,
        reached: warning && (spent[period] >= cap || hasRefused(payer, period)),
      }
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
