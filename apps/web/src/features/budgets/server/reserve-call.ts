import { formatDollars } from '@paddock/contracts/budget'
import { PaddockError } from '@paddock/contracts/errors'
import { specOf } from '@/features/agents/server'
import type { NodeScope } from '@/features/nodes/server'
import { type Price, findPrice, worstCaseOf } from '@/features/providers/server'
import { lockTeam } from '@/features/teams/server'
import { appendEvents } from '@/features/threads/server'
import { failForBudget } from '@/features/turns/server'
import { announce } from '@/platform/announce'
import { audit } from '@/platform/audit'
import { openInbox } from '@/platform/bus/inbox'
import { toJson } from '@/platform/db/json'
import type { Scope, Transaction } from '@/platform/scope'
import { capWords } from './cap-words'
import { decide } from './decide'
import { LEASE_MS } from './lost-calls'
import { type MeteredTurn, findMeteredTurn, originOf } from './metered-turn'
import { oneAtATime } from './one-at-a-time'
import { budgetChannel } from './settle-call'
import { type Standing, cappedPayers, standingsOf } from './standing'
import type { Terms } from './terms'

/** For input that cannot be measured, on a model whose window is not known. */
const LARGEST_WINDOW = 2_000_000
const RECHECK_MS = 2000
/** Most waits are over sooner, and are not worth a notice. */
const TELL_AFTER_MS = 3000

export interface CallRequest {
  model: string
  /** The output limit that the harness asked for. */
  outputTokens: number | undefined
  /** The most that the input can be. Null if that cannot be told. */
  inputTokens: number | null
  longCache: boolean
  /** Whether to hold the call to caps: false under none, and for a call that costs nothing. */
  capped: boolean
}

export interface Leave {
  reservationId: string
  maxOutputTokens: number | undefined
}

type Attempt = Leave | { refusal: string } | { waitsFor: Standing }

/**
 * Sets aside the most that a call can cost, under every cap that it falls under. It waits while only other
 * calls' reservations are in the way. Where there is no room at all, it ends the turn and throws.
 */
export async function reserveCall(
  scope: NodeScope,
  turn: MeteredTurn,
  request: CallRequest,
  signal: AbortSignal,
): Promise<Leave> {
  const price = await findPrice(scope, turn.agent.provider, request.model, request.longCache)
  const { fixed, perOutputToken } = price
    ? worstCaseOf(price, LARGEST_WINDOW)
    : { fixed: 1, perOutputToken: 1 }
  if (!request.capped || fixed + perOutputToken === 0) {
    const reservationId = await hold(
      scope,
      turn,
      request.model,
      { price, reserved: null, ifCut: null },
      new Date(),
    )
    return { reservationId, maxOutputTokens: specOf(turn.agent).model.max_output_tokens }
  }

  const attempt = (current: MeteredTurn): Promise<Attempt> =>
    oneAtATime(scope.teamId, () => scope.transact((tx) => tryToReserve(tx, current, request, price)))
  let outcome = await attempt(turn)
  if ('waitsFor' in outcome) {
    outcome = await waitForRoom(scope, turn, signal, async () =>
      attempt(await findMeteredTurn(scope, turn.id)),
    )
  }
  if ('refusal' in outcome) throw new PaddockError('forbidden', outcome.refusal)
  return outcome
}

async function waitForRoom(
  scope: NodeScope,
  turn: MeteredTurn,
  signal: AbortSignal,
  attempt: () => Promise<Attempt>,
): Promise<Leave | { refusal: string }> {
  const done = new AbortController()
  const inbox = await openInbox(scope.bus, budgetChannel(scope.teamId), {
    signal: AbortSignal.any([signal, done.signal]),
    recheckMs: RECHECK_MS,
  })
  let tellAt = Date.now() + TELL_AFTER_MS
  try {
    do {
      const outcome = await attempt()
      if (!('waitsFor' in outcome)) return outcome
      if (Date.now() < tellAt) continue
      tellAt = Infinity
      const { cap } = await capWords(scope, outcome.waitsFor, new Date())
      const text = `Waiting: other calls have reserved what is left of ${cap}. This one goes when they have settled.`
      await scope.transact((tx) => appendEvents(tx, turn, [{ type: 'notice', level: 'info', text }]))
    } while (await inbox.next())
  } finally {
    done.abort()
  }
  throw new PaddockError('unavailable', 'The call was stopped while it waited for room under a cap.')
}

async function tryToReserve(
  tx: Transaction,
  turn: MeteredTurn,
  request: CallRequest,
  price: Price | null,
): Promise<Attempt> {
  const { agent } = turn
  const { model } = request
  const team = await lockTeam(tx)
  const at = new Date()
  const standings = await standingsOf(tx, await cappedPayers(tx, team, agent, turn.authorId), at)
  const specLimit = specOf(agent).model.max_output_tokens
  const [first] = standings
  if (!first)
    return {
      reservationId: await hold(tx, turn, model, { price, reserved: null, ifCut: null }, at),
      maxOutputTokens: specLimit,
    }

  async function refuse(standing: Standing, say: (cap: string, cure: string) => string): Promise<Attempt> {
    const { cap, cure, target } = await capWords(tx, standing, at)
    const refusal = say(cap, cure)
    await failForBudget(tx, turn, refusal, 'now')
    await audit(tx, 'budget.refuse', target, { agent: agent.name, reason: refusal })
    announce(tx, 'budgets')
    return { refusal }
  }
  if (!price) {
    return refuse(
      first,
      (cap) =>
        `Model ${model} has no price, so it cannot run under ${cap}. An admin can give it one, which may be zero: ` +
        `\`paddock price set ${agent.provider.name} ${model} --in USD --out USD\`.`,
    )
  }

  const asked = [request.outputTokens, specLimit].filter((limit) => limit !== undefined)
  const worstCase = worstCaseOf(price, request.inputTokens ?? price.contextWindow ?? LARGEST_WINDOW)
  const decision = decide(standings, {
    ...worstCase,
    outputTokens: asked.length > 0 ? Math.min(...asked) : undefined,
    contextWindow: price.contextWindow,
  })
  if (decision.kind !== 'go') {
    if (decision.kind === 'wait') return { waitsFor: decision.at }
    const spent = `${formatDollars(decision.at.spent)} is spent, and the next call’s input alone could cost ${formatDollars(worstCase.fixed)}`
    return refuse(decision.at, (cap, cure) => `This turn reached ${cap}: ${spent}. ${cure}`)
  }

  const { usd, outputTokens, limit, clampedBy } = decision
  const words = clampedBy && (await capWords(tx, clampedBy, at))
  const ifCut = words && `The reply was cut short by ${words.cap}. ${words.cure}`
  const reservationId = await hold(tx, turn, model, { price, reserved: { usd, outputTokens }, ifCut }, at)
  return { reservationId, maxOutputTokens: limit }
}

/** Calls under no cap get a row too, so that one whose server dies still leaves a record. */
async function hold(
  scope: Scope,
  turn: MeteredTurn,
  model: string,
  terms: Omit<Terms, 'onNode'>,
  at: Date,
): Promise<string> {
  const { id } = await scope.db.reservation.create({
    data: {
      teamId: scope.teamId,
      ...originOf(turn, model, at),
      usd: terms.reserved?.usd.toFixed(9),
      terms: toJson({ ...terms, onNode: turn.agent.provider.onNode } satisfies Terms),
      heldUntil: new Date(Date.now() + LEASE_MS),
    },
    select: { id: true },
  })
  return id
}
