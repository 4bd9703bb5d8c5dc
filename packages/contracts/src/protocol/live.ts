import { z } from 'zod'
import { idSchema } from '../names'

/** A stretch of a text that is still being written. Never stored. */
export const chunkSchema = z.object({
  threadId: idSchema,
  turnId: idSchema,
  part: idSchema,
  kind: z.enum(['assistant', 'thinking']),
  /** Where `text` starts in the part, in UTF-16 units, so that a reader can tell a gap from a repeat. */
  offset: z.int().nonnegative(),
  text: z.string(),
})
export type Chunk = z.infer<typeof chunkSchema>

export const loadSchema = z.object({
  /** The one-minute load average. */
  cpu: z.number(),
  freeMemoryBytes: z.number(),
  awakeThreads: z.int(),
  runningTurns: z.int(),
})
export type Load = z.infer<typeof loadSchema>
