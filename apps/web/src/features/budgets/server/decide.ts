import type { WorstCase } from '@/features/providers/server'
import type { Standing } from './standing'

/** A shorter reply is of no use to anyone, so a cap that leaves no room for it has been reached. */
const LEAST_OUTPUT = 256
/** A call that can have this much goes at once. Below it, waiting for other calls to settle serves it better. */
const AMPLE_OUTPUT = 32_000
/** For a call that names no limit and cannot afford to go without. Any higher, and some models would refuse it. */
const DEFAULT_OUTPUT = 16_384
/** A call that is stopped is charged its whole limit, so one that only asks for plenty gets this much of what is left. */
const FAIR_SHARE = 1 / 8
/** One API raises any lower limit to this. */
const LOWEST_LIMIT = 16

export interface Demand extends WorstCase {
  /** The output limits of the harness's call and of the agent's spec. */
  asked: number | undefined
  specLimit: number | undefined
  contextWindow: number | null
}

export type Decision =
  /** With no `limit`, the call goes as it is. `clampedBy` is set when a cap, and not the call, chose the limit. */
  | { kind: 'go'; usd: number; outputTokens: number; limit: number | undefined; clampedBy: Standing | null }
  | { kind: 'wait' | 'refuse'; at: Standing }

/** Lets a call go only if every cap has room for the most that it can cost. `standings` must not be empty. */
export function decide(standings: Standing[], demand: Demand): Decision {
  const { fixed, perOutputToken, contextWindow, asked, specLimit } = demand
  const tightest = (roomIn: (standing: Standing) => number): { at: Standing; tokens: number } => {
    const at = standings.reduce((a, b) => (roomIn(b) < roomIn(a) ? b : a))
    const room = roomIn(at) - fixed
    return { at, tokens: room < 0 ? -1 : perOutputToken === 0 ? Infinity : Math.floor(room / perOutputToken) }
  }
  const left = tightest(({ cap, spent }) => cap - spent)
  const free = tightest(({ cap, spent, held }) => cap - spent - held)
  const go = (outputTokens: number, limit: number | undefined, clampedBy: Standing | null): Decision => ({
    kind: 'go',
    usd: fixed + outputTokens * perOutputToken,
    outputTokens,
    limit,
    clampedBy,
  })

  const share =
    specLimit === undefined ? Math.max(AMPLE_OUTPUT, Math.floor(left.tokens * FAIR_SHARE)) : Infinity
  const named = Math.min(asked ?? Infinity, specLimit ?? Infinity)
  if (named === Infinity && contextWindow !== null && Math.min(free.tokens, share) >= contextWindow)
    return go(contextWindow, undefined, null)

  const wanted = named === Infinity ? DEFAULT_OUTPUT : Math.max(named, LOWEST_LIMIT)
  if (left.tokens < Math.min(wanted, LEAST_OUTPUT)) return { kind: 'refuse', at: left.at }
  if (free.tokens < Math.min(wanted, left.tokens, AMPLE_OUTPUT)) return { kind: 'wait', at: free.at }
  const limit = Math.min(wanted, free.tokens, share)
  return go(limit, limit, limit === wanted ? null : limit === share ? left.at : free.at)
}
