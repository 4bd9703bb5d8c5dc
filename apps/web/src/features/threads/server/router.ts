import { idSchema, labelSchema, nameSchema } from '@paddock/contracts/names'
import { tracked } from '@trpc/server'
import { z } from 'zod'
import { findAgent } from '@/features/agents/server'
import { pageSchema } from '@/platform/db/page'
import { procedure, router } from '@/platform/trpc'
import { removeThread, renameThread, shareThread } from './change-thread'
import { findThread, threadRefSchema } from './find-thread'
import { listThreads } from './list-threads'
import { readEvents } from './read-events'
import { modelChoiceSchema, setThreadModel } from './thread-model'
import { threadViewer } from './thread-view'
import { watchThread } from './watch-thread'

const seq = z.int32().nonnegative()

export const threadsRouter = router({
  list: procedure('agent.read')
    .input(pageSchema.extend({ agent: nameSchema.optional(), search: z.string().trim().max(200).optional() }))
    .query(async ({ ctx: { scope }, input }) => {
      const agent = input.agent ? await findAgent(scope, input.agent, 'know') : undefined
      return listThreads(scope, { agentId: agent?.id, search: input.search }, input)
    }),

  get: procedure('agent.read')
    .input(threadRefSchema)
    .query(async ({ ctx: { scope }, input }) => (await threadViewer(scope))(await findThread(scope, input))),

  rename: procedure('agent.talk')
    .input(z.object({ thread: threadRefSchema, name: labelSchema }))
    .mutation(({ ctx, input }) => renameThread(ctx.scope, input.thread, input.name)),

  /** Opens a thread to everyone who may see its agent, or makes it private again. */
  share: procedure('sharing.manage')
    .input(z.object({ thread: threadRefSchema, shared: z.boolean() }))
    .mutation(({ ctx, input }) => shareThread(ctx.scope, input.thread, input.shared)),

  setModel: procedure('agent.talk')
    .input(modelChoiceSchema.extend({ thread: threadRefSchema }))
    .mutation(({ ctx, input }) => setThreadModel(ctx.scope, input.thread, input)),

  remove: procedure('agent.talk')
    .input(threadRefSchema)
    .mutation(({ ctx, input }) => removeThread(ctx.scope, input)),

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
