import { z } from 'zod'
import { callOutcomeSchema } from '../model'
import { idSchema } from '../names'
import { fileDiffSchema, reportedEventSchema } from '../thread-events'
import { turnOriginSchema } from './commands'

/** The tool name under which a connection to an unlisted host is put to a person. */
export const NETWORK_TOOL = 'network'

export const approvalRequestSchema = z.object({
  id: idSchema,
  tool: z.string().max(200),
  input: z.unknown(),
  readOnly: z.boolean(),
  callId: z.string().optional(),
  diffs: z.array(fileDiffSchema).optional(),
})
export type ApprovalRequest = z.infer<typeof approvalRequestSchema>

export const egressEntrySchema = z.object({
  host: z.string().max(300),
  port: z.int().min(0).max(65_535),
  /** `allowed` by a rule, `approved` by a person, `refused` by either, or allowed and then `failed`. */
  verdict: z.enum(['allowed', 'approved', 'refused', 'failed']),
  reason: z.string().max(2000).optional(),
  /** Like connections that end close together share one entry. */
  connections: z.int32().positive(),
  bytesOut: z.number().nonnegative(),
  bytesIn: z.number().nonnegative(),
})
export type EgressEntry = z.infer<typeof egressEntrySchema>

export const nodeEventSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('accepted'), turnId: idSchema, origin: turnOriginSchema }),
  z.object({ kind: z.literal('thread'), turnId: idSchema, event: reportedEventSchema }),
  z.object({ kind: z.literal('approval'), turnId: idSchema, request: approvalRequestSchema }),
  /** A call to a provider on the node. The gateway records all others itself. */
  z.object({ kind: z.literal('usage'), turnId: idSchema, outcome: callOutcomeSchema }),
  z.object({ kind: z.literal('egress'), agentId: idSchema, entry: egressEntrySchema }),
])
export type NodeEvent = z.infer<typeof nodeEventSchema>

export const eventBatchSchema = z.object({
  /** Random for each start of the node, so that a restored disk cannot reuse a number. */
  stream: idSchema,
  /** In rising order of `n`. Each `event` is parsed on its own, so that a bad one cannot block the rest. */
  entries: z.array(z.object({ n: z.int32().positive(), at: z.iso.datetime(), event: z.unknown() })).max(500),
})
export type EventBatch = z.infer<typeof eventBatchSchema>
