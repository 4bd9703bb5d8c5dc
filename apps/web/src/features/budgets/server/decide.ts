import type { WorstCase } from '@/features/providers/server'
import type { Standing } from './standing'

/** A shorter reply is of no use to anyone, so a cap that leaves no room for it has been reached. */
const LEAST_OUTPUT = 256
/** A call that can have this much goes at once. Below it, waiting for other calls to settle serves it better. */
const AMPLE_OUTPUT = 32_000
/** For a call that names no limit and cannot afford to go without. Any higher, and some models would refuse it. */
const DEFAULT_OUTPUT = 16_384
/** One API raises any lower limit to this. */
const LOWEST_LIMIT = 16

export interface Demand extends WorstCase {
  /** The lower of the harness's limit and the spec's, if either has one. */
  outputTokens: number | undefined
  contextWindow: number | null
}

export type Decision =
  /** With no `limit`, the call goes as it is. `clampedBy` is set when a cap, and not the call, chose the limit. */
  | { kind: 'go'; usd: number; outputTokens: number; limit: number | undefined; clampedBy: Standing | null }
  | { kind: 'wait' | 'refuse'; at: Standing }

/** Lets a call go only if every cap has room for the most that it can cost. `standings` must not be empty. */
export function decide(standings: Standing[], demand: Demand): Decision {
  const { fixed, perOutputToken, contextWindow } = demand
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

  if (demand.outputTokens === undefined && contextWindow !== null && free.tokens >= contextWindow)
    return go(contextWindow, undefined, null)

  const wanted = Math.max(demand.outputTokens ?? DEFAULT_OUTPUT, LOWEST_LIMIT)
  if (left.tokens < Math.min(wanted, LEAST_OUTPUT)) return { kind: 'refuse', at: left.at }
  if (free.tokens < Math.min(wanted, left.tokens, AMPLE_OUTPUT)) return { kind: 'wait', at: free.at }
  const limit = Math.min(wanted, free.tokens)
  return go(limit, limit, limit < wanted ? free.at : null)
}
