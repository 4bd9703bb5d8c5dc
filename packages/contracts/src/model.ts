import { z } from 'zod'

/** The wire formats in which a harness can call a model. */
export const modelApiSchema = z.enum([
  'anthropic-messages',
  'openai-responses',
  'openai-chat',
  'google-generate',
])
export type ModelApi = z.infer<typeof modelApiSchema>

const count = z
  .int()
  .nonnegative()
  .max(2 ** 31 - 1)

/** The four counts never overlap, whichever way the provider reported them. */
export const tokenUsageSchema = z.object({
  /** Input that was neither read from nor written to a cache. */
  inputTokens: count,
  /** Reasoning included. */
  outputTokens: count,
  cacheReadTokens: count,
  cacheWriteTokens: count,
})
export type TokenUsage = z.infer<typeof tokenUsageSchema>

/** How one model call ended. */
export const callOutcomeSchema = z.object({
  model: z.string().max(200),
  /** The provider's HTTP status, or 0 if it never answered. */
  status: z.int(),
  /** Null when the provider reported none, as when the stream was cut. */
  usage: tokenUsageSchema.nullable(),
  durationMs: count,
})
export type CallOutcome = z.infer<typeof callOutcomeSchema>

export interface ModelListing {
  id: string
  title?: string
}
