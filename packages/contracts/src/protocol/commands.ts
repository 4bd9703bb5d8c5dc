import { z } from 'zod'
import { effortSchema, modelNameSchema } from '../model'
import { idSchema } from '../names'
import { approvalOutcomeSchema, attachmentSchema, personSchema } from '../thread-events'
import type { DesiredState } from './desired-state'

/** All that there is to know about a message, so that a node can give it back to a server that lost it. */
export const turnOriginSchema = z.object({
  agentId: idSchema,
  threadId: idSchema,
  threadName: z.string(),
  text: z.string(),
  author: personSchema,
  attachments: z.array(attachmentSchema),
  /** The thread's own, in place of the spec's. */
  model: modelNameSchema.optional(),
  effort: effortSchema.optional(),
  /** The server's signature, so that a node can give back a real message but cannot make one up. */
  proof: z.string(),
})
export type TurnOrigin = z.infer<typeof turnOriginSchema>

export const commandBodySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('start_turn'), turnId: idSchema, origin: turnOriginSchema }),
  z.object({ type: z.literal('stop_turn'), turnId: idSchema }),
  /** End the thread's sandbox, and whatever still runs in it. `why` follows "because". */
  z.object({ type: z.literal('sleep_thread'), threadId: idSchema, why: z.string() }),
  /** The thread was deleted: end its sandbox, and remove what the node keeps of it. */
  z.object({ type: z.literal('forget_thread'), agentId: idSchema, threadId: idSchema }),
  z.object({
    type: z.literal('answer_approval'),
    approvalId: idSchema,
    outcome: approvalOutcomeSchema,
    /** Why not, in words for the model. */
    reason: z.string().optional(),
  }),
])
export type CommandBody = z.infer<typeof commandBodySchema>

export interface Command {
  /** The same order always has the same id, even from a server restored from a backup. */
  id: string
  body: CommandBody
}

/** What the server sends down the link. A command never precedes the desired state that it relies on. */
export type Downlink = { type: 'desired'; state: DesiredState } | { type: 'command'; command: Command }
