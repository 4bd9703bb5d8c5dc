import type { TokenUsage } from '@paddock/contracts/model'

/** All that the model read, whether or not a cache was involved. */
export function inputTokensOf(usage: TokenUsage): number {
  return usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens
}
