import { z } from 'zod'
import { callInputSchema } from '../model'
import { idSchema } from '../names'

/** What a node says of a call that it is about to make to a provider of its own. */
export const reserveRequestSchema = z.object({
  /** Made by the node, so that asking again after a lost reply reserves once. */
  id: z.uuid(),
  model: z.string().max(200),
  outputTokens: z.int().positive().optional(),
  input: callInputSchema,
})
export type ReserveRequest = z.infer<typeof reserveRequestSchema>

/** The id goes back with the call's `usage` event. */
export const reserveReplySchema = z.object({
  reservationId: idSchema,
  maxOutputTokens: z.int().optional(),
  /** A cap applies, so the call must go without what is billed beyond its tokens' list price. */
  capped: z.boolean(),
})
export type ReserveReply = z.infer<typeof reserveReplySchema>
