import type { TokenUsage } from '@paddock/contracts/model'

const MAX_COUNT = 2 ** 31 - 1

export const NO_TOKENS: TokenUsage = {
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
}

/** The sum of counts that a provider reported, as a number that can be stored. */
export function countOf(...values: unknown[]): number {
  const counts = values.map((value) => (typeof value === 'number' && value > 0 ? Math.round(value) : 0))
  const sum = counts.reduce((total, count) => total + count, 0)
  return Math.min(sum, MAX_COUNT)
}

/** Some servers read zero or -1 as "no limit", so neither counts as one. */
export function limitOf(value: unknown): number | undefined {
  return countOf(value) || undefined
}

/** For the APIs whose input count includes what was cached. */
export function splitInput(
  reported: Record<'input' | 'output' | 'cacheRead' | 'cacheWrite', unknown>,
): TokenUsage {
  const cacheReadTokens = countOf(reported.cacheRead)
  const cacheWriteTokens = countOf(reported.cacheWrite)
  return {
    inputTokens: countOf(countOf(reported.input) - cacheReadTokens - cacheWriteTokens),
    outputTokens: countOf(reported.output),
    cacheReadTokens,
    cacheWriteTokens,
  }
}
