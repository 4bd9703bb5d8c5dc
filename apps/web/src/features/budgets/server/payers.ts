import { type Caps, PERIODS } from '@paddock/contracts/budget'
import type { Agent, Member, Team } from '@paddock/db/client'
import { specOf } from '@/features/agents/server'
import { fromJson } from '@/platform/db/json'

/** Someone whose spending can be capped. `id` is the team's, the member's or the agent's. */
export type Payer = { id: string; caps: Caps } & (
  { kind: 'member' } | { kind: 'team'; name: string } | { kind: 'agent'; name: string; ownerId: string }
)

export type TeamCaps = Pick<Team, 'id' | 'name' | 'caps' | 'memberCaps'> & {
  members: Pick<Member, 'userId' | 'caps'>[]
}

export function teamPayer({ id, name, caps }: TeamCaps): Payer {
  return { kind: 'team', id, name, caps: fromJson<Caps | null>(caps) ?? {} }
}

export function memberPayer({ members, memberCaps }: TeamCaps, id: string): Payer {
  const own = members.find(({ userId }) => userId === id)?.caps
  return { kind: 'member', id, caps: fromJson<Caps | null>(own ?? memberCaps) ?? {} }
}

export function agentPayer(agent: Agent): Payer {
  const { id, name, ownerId } = agent
  return { kind: 'agent', id, name, ownerId, caps: specOf(agent).budget ?? {} }
}

export function hasCap({ caps }: Payer): boolean {
  return PERIODS.some((period) => caps[period] !== undefined)
}

/** Those who pay for a member's call on an agent, and have a cap. */
export function cappedPayers(team: TeamCaps, agent: Agent | null, userId: string): Payer[] {
  return [...(agent ? [agentPayer(agent)] : []), memberPayer(team, userId), teamPayer(team)].filter(hasCap)
}
