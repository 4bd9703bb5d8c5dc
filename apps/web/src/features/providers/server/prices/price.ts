import type { TokenUsage } from '@paddock/contracts/model'

/** US dollars per million tokens. */
export interface Rates {
  input: number
  output: number
  cacheRead: number
  cacheWrite: number
}

export interface Price {
  /** `model` and `provider` were set by the team. `list` is the kept price list. */
  source: 'model' | 'provider' | 'list' | 'script'
  /** In rising order, from zero. A call whose input is above a tier's start pays its rates for every token. */
  tiers: { start: number; rates: Rates }[]
  perCall: number
  contextWindow: number | null
}

const MILLION = 1_000_000
const NOTHING: Rates = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }

export function flatPrice(source: Price['source'], rates: Rates = NOTHING): Price {
  return { source, tiers: [{ start: 0, rates }], perCall: 0, contextWindow: null }
}

function tiersUpTo({ tiers }: Price, inputTokens: number): Rates[] {
  return tiers.filter(({ start }) => start === 0 || inputTokens > start).map(({ rates }) => rates)
}

export function inputTokensOf({ inputTokens, cacheReadTokens, cacheWriteTokens }: TokenUsage): number {
  return inputTokens + cacheReadTokens + cacheWriteTokens
}

export function costOf(price: Price, usage: TokenUsage): number {
  const rates = tiersUpTo(price, inputTokensOf(usage)).at(-1) ?? NOTHING
  const tokens =
    usage.inputTokens * rates.input +
    usage.outputTokens * rates.output +
    usage.cacheReadTokens * rates.cacheRead +
    usage.cacheWriteTokens * rates.cacheWrite
  return tokens / MILLION + price.perCall
}

/** In dollars, the most that a call with up to this much input can cost: before its output, and for each token of that. */
export interface WorstCase {
  fixed: number
  perOutputToken: number
}

export function worstCaseOf(price: Price, inputTokens: number): WorstCase {
  const tiers = tiersUpTo(price, inputTokens)
  const dearestInput = Math.max(
    ...tiers.flatMap(({ input, cacheRead, cacheWrite }) => [input, cacheRead, cacheWrite]),
  )
  return {
    fixed: (inputTokens * dearestInput) / MILLION + price.perCall,
    perOutputToken: Math.max(...tiers.map(({ output }) => output)) / MILLION,
  }
}
