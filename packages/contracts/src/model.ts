import { z } from 'zod'

/** The wire formats in which a harness can call a model. */
export const modelApiSchema = z.enum([
  'anthropic-messages',
  'openai-responses',
  'openai-chat',
  'google-generate',
])
export type ModelApi = z.infer<typeof modelApiSchema>

export const EFFORTS = ['low', 'medium', 'high'] as const
/** How hard a model thinks. These are the levels that every API has. */
export const effortSchema = z.string().trim().toLowerCase().pipe(z.enum(EFFORTS))
export type Effort = (typeof EFFORTS)[number]

export const modelNameSchema = z
  .string()
  .trim()
  .min(1, 'Name a model.')
  .max(200)
  .regex(/^[^\0]*$/, 'Remove the NUL character.')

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
  /** The reply broke off, so `usage` holds only what had been reported by then. */
  partial: z.boolean().optional(),
  durationMs: count,
})
export type CallOutcome = z.infer<typeof callOutcomeSchema>

/** One message, tool or setting of a request. `tokens` is the most that it can be, or null if that cannot be told. */
const inputPieceSchema = z.object({ hash: z.string().max(64), tokens: count.nullable() })
export type InputPiece = z.infer<typeof inputPieceSchema>

/** What a call's input can cost. */
export const callInputSchema = z.object({
  pieces: z.array(inputPieceSchema),
  /** It asks for a cache that lasts an hour, which costs more to write. */
  longCache: z.boolean(),
  /** The provider may drop some of it unread, so its count says nothing of these pieces in another call. */
  trimmed: z.boolean(),
})
export type CallInput = z.infer<typeof callInputSchema>

export interface ModelListing {
  id: string
  title?: string
}
