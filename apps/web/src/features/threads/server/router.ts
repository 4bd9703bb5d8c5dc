import { idSchema, nameSchema } from '@paddock/contracts/names'
import { tracked } from '@trpc/server'
import { z } from 'zod'
import { findAgent } from '@/features/agents/server'
import { pageSchema } from '@/platform/db/page'
import { procedure, router } from '@/platform/trpc'
import { findThread, listThreads, threadRefSchema } from './find-thread'
import { readEvents } from './read-events'
import { watchThread } from './watch-thread'

const seq = z.int32().nonnegative()

export const threadsRouter = router({
  list: procedure('agent.read')
    .input(pageSchema.extend({ agent: nameSchema.optional() }))
    .query(async ({ ctx: { scope }, input }) => {
      const agent = input.agent ? await findAgent(scope, input.agent) : undefined
      return listThreads(scope, agent?.id, input)
    }),

  get: procedure('agent.read')
    .input(threadRefSchema)
    .query(({ ctx, input }) => findThread(ctx.scope, input)),

  /** Up to 200 stored events in rising order: those after `after`, or else the last before `before` or the end. */
  events: procedure('agent.read')
    .input(z.object({ id: idSchema, after: seq.optional(), before: seq.optional() }))
    .query(async ({ ctx: { scope }, input }) =>
      readEvents(scope, (await findThread(scope, { id: input.id })).id, input),
    ),

  /** Batches of events after `after`, then live. tRPC's client passes `lastEventId` when it reconnects. */
  watch: procedure('agent.read')
    .input(
      z.object({
        id: idSchema,
        after: seq,
        lastEventId: z
          .string()
          .regex(/^\d{1,9}$/)
          .nullish(),
      }),
    )
    .subscription(async function* ({ ctx, input, signal }) {
      for await (const update of watchThread(
        ctx.scope,
        input.id,
        Number(input.lastEventId ?? input.after),
        signal,
      )) {
        yield tracked(String(update.seq), update.events)
      }
    }),
})
