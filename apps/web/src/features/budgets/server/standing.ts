import { type Caps, PERIODS, type Period } from '@paddock/contracts/budget'
import type { Agent, Member, Prisma, Team } from '@paddock/db/client'
import { specOf } from '@/features/agents/server'
import { DAY_MS, dayOf } from '@/features/usage/server'
import { fromJson } from '@/platform/db/json'
import type { Scope } from '@/platform/scope'

export const WARN_AT = 0.8

/** Someone whose spending can be capped. */
export type Payer =
  | { kind: 'team'; name: string; caps: Caps }
  | { kind: 'member'; userId: string; caps: Caps }
  | { kind: 'agent'; agentId: string; name: string; ownerId: string; caps: Caps }

/** One cap, and how much of it is gone. In US dollars. */
export interface Standing {
  payer: Payer
  period: Period
  cap: number
  spent: number
  /** Reserved by calls under way. */
  held: number
}

export function teamPayer({ name, caps }: Team): Payer {
  return { kind: 'team', name, caps: fromJson<Caps | null>(caps) ?? {} }
}

export function memberPayer(team: Team, userId: string, member: Pick<Member, 'caps'> | null): Payer {
  return { kind: 'member', userId, caps: fromJson<Caps | null>(member?.caps ?? team.memberCaps) ?? {} }
}

export function agentPayer(agent: Agent): Payer {
  return {
    kind: 'agent',
    agentId: agent.id,
    name: agent.name,
    ownerId: agent.ownerId,
    caps: specOf(agent).budget ?? {},
  }
}

export function idOf(payer: Payer): string {
  if (payer.kind === 'team') return 'team'
  return payer.kind === 'member' ? payer.userId : payer.agentId
}

export function hasCap({ caps }: Payer): boolean {
  return PERIODS.some((period) => caps[period] !== undefined)
}

/** Those who pay for a member's call on an agent, and have a cap. */
export async function cappedPayers(
  { db }: Scope,
  team: Team,
  agent: Agent | null,
  userId: string,
): Promise<Payer[]> {
  const member = await db.member.findFirst({ where: { userId }, select: { caps: true } })
  const payers = [...(agent ? [agentPayer(agent)] : []), memberPayer(team, userId, member), teamPayer(team)]
  return payers.filter(hasCap)
}

export function startOf(period: Period, at: Date): Date {
  return period === 'day' ? dayOf(at) : new Date(Date.UTC(at.getUTCFullYear(), at.getUTCMonth()))
}

export function endOf(period: Period, at: Date): Date {
  if (period === 'day') return new Date(dayOf(at).getTime() + DAY_MS)
  return new Date(Date.UTC(at.getUTCFullYear(), at.getUTCMonth() + 1))
}

function sumsOf(payer: Payer): Prisma.UsageDayWhereInput {
  if (payer.kind === 'member') return { grain: 'member', userId: payer.userId }
  return { grain: 'agent', userId: '', ...(payer.kind === 'agent' && { agentId: payer.agentId }) }
}

export async function spentBy({ db }: Scope, payer: Payer, at: Date): Promise<Record<Period, number>> {
  const days = await db.usageDay.groupBy({
    by: ['day'],
    where: { ...sumsOf(payer), day: { gte: startOf('month', at), lt: endOf('month', at) } },
    _sum: { costUsd: true },
  })
  const sum = (some: typeof days): number =>
    some.reduce((total, { _sum }) => total + (_sum.costUsd?.toNumber() ?? 0), 0)
  return { day: sum(days.filter(({ day }) => day.getTime() === dayOf(at).getTime())), month: sum(days) }
}

/** True only under the team's lock: without it, a call can settle between the two reads. */
export async function standingsOf(scope: Scope, payers: Payer[], at: Date): Promise<Standing[]> {
  if (payers.length === 0) return []
  const open = await scope.db.reservation.findMany({
    select: { usd: true, userId: true, agentId: true, at: true },
  })
  const standings: Standing[] = []
  for (const payer of payers) {
    const spent = await spentBy(scope, payer, at)
    const own = open.filter(
      ({ userId, agentId }) =>
        payer.kind === 'team' ||
        (payer.kind === 'member' ? userId === payer.userId : agentId === payer.agentId),
    )
    for (const period of PERIODS) {
      const cap = payer.caps[period]
      // A call is charged to the day on which it began.
      const held = own.reduce(
        (sum, call) => sum + (call.at >= startOf(period, at) ? (call.usd?.toNumber() ?? 0) : 0),
        0,
      )
      if (cap !== undefined) standings.push({ payer, period, cap, spent: spent[period], held })
    }
  }
  return standings
}
