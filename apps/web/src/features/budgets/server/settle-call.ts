import { randomUUID } from 'node:crypto'
import { formatDollars } from '@paddock/contracts/budget'
import type { CallOutcome } from '@paddock/contracts/model'
import type { Team, Turn } from '@paddock/db/client'
import { WITH_PLACEMENT } from '@/features/agents/server'
import { findPrice } from '@/features/providers/server'
import { lockTeam } from '@/features/teams/server'
import { appendEvents } from '@/features/threads/server'
import { failForBudget } from '@/features/turns/server'
import { type CallOrigin, recordUsage } from '@/features/usage/server'
import { audit } from '@/platform/audit'
import { fromJson } from '@/platform/db/json'
import { canMail, sendMail } from '@/platform/mail'
import type { Scope, Transaction } from '@/platform/scope'
import { capWords } from './cap-words'
import { originOf } from './metered-turn'
import { WARN_AT, cappedPayers, standingsOf } from './standing'
import { type Terms, chargeFor } from './terms'

/** Wakes the calls that wait for room under one of a team's caps. */
export function budgetChannel(teamId: string): string {
  return `budget:${teamId}`
}

/** Turns a reservation into a record of what the call cost, in one step. False if it was settled before. */
export function settleCall(scope: Scope, id: string, outcome: Omit<CallOutcome, 'model'>): Promise<boolean> {
  return scope.transact(async (tx) => {
    const team = await lockTeam(tx)
    const reservation = await tx.db.reservation.findUnique({ where: { id } })
    if (!reservation) return false
    await tx.db.reservation.deleteMany({ where: { id } })

    const terms = fromJson<Terms>(reservation.terms)
    const charge = chargeFor(terms, outcome)
    // A node's word can spend no more of a cap than the node was given.
    if (terms.onNode && terms.reserved) charge.costUsd = Math.min(charge.costUsd ?? 0, terms.reserved.usd)
    await recordUsage(tx, id, reservation, charge)
    if (!terms.reserved) return true

    tx.afterCommit(() => tx.bus.publish(budgetChannel(tx.teamId), 'settled'))
    const turn = await tx.db.turn.findUnique({ where: { id: reservation.turnId } })
    await warnIfNear(tx, team, reservation, turn, charge.costUsd ?? 0)
    if (turn && terms.ifCut && charge.tokens.outputTokens >= terms.reserved.outputTokens)
      await failForBudget(tx, turn, terms.ifCut, 'when it ends')
    return true
  })
}

/** A node's account of a call to a provider of its own. It has no reservation if the node, or this database, is old, and then spends no cap. */
export async function settleNodeCall(
  tx: Transaction,
  turn: Turn,
  { reservationId, outcome }: { reservationId?: string; outcome: CallOutcome },
  at: Date,
): Promise<void> {
  const own = { id: reservationId, turnId: turn.id, terms: { path: ['onNode'], equals: true } }
  if (reservationId && (await tx.db.reservation.count({ where: own })) > 0) {
    if (await settleCall(tx, reservationId, outcome)) return
  }
  const agent = await tx.db.agent.findUniqueOrThrow({ where: { id: turn.agentId }, include: WITH_PLACEMENT })
  // The gateway's own count is the only one for its calls, and a node must not be able to take a call's id from it.
  if (!agent.provider.onNode) return
  const isCapped = (await cappedPayers(tx, agent.team, agent, turn.authorId)).length > 0
  const price = isCapped ? null : await findPrice(tx, agent.provider, outcome.model)
  const charge = chargeFor({ price, reserved: null, ifCut: null, onNode: true }, outcome)
  await lockTeam(tx)
  await recordUsage(
    tx,
    reservationId ?? randomUUID(),
    originOf({ ...turn, agent }, outcome.model, at),
    charge,
  )
}

/** Once for each cap and period, since only one call can be the one that crosses the line. */
async function warnIfNear(
  tx: Transaction,
  team: Team,
  call: CallOrigin,
  turn: Turn | null,
  cost: number,
): Promise<void> {
  const agent = await tx.db.agent.findUnique({ where: { id: call.agentId } })
  for (const standing of await standingsOf(tx, await cappedPayers(tx, team, agent, call.userId), call.at)) {
    const { spent, period } = standing
    const line = standing.cap * WARN_AT
    if (spent < line || spent - cost >= line) continue

    const { cap, cure, target, people } = await capWords(tx, standing, call.at)
    const summary = `${Math.floor((spent / standing.cap) * 100)}% of ${cap} is spent`
    const text = `${summary} (${formatDollars(spent)}). ${cure}`
    if (turn) await appendEvents(tx, turn, [{ type: 'notice', level: 'warning', text }])
    await audit(tx, 'budget.warn', target, { period, cap: standing.cap, spent })
    if (!canMail(tx.config)) continue
    tx.afterCommit(() => {
      for (const { email: to } of people) {
        sendMail(tx.config, {
          to,
          subject: `Paddock: ${summary}`,
          text: `${text}\n\n${tx.config.publicUrl}/budgets\n`,
        }).catch((err: unknown) =>
          tx.log.warn({ err }, 'A budget warning could not be mailed. Check PADDOCK_SMTP_URL.'),
        )
      }
    })
  }
}
