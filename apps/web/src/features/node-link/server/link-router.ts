import { idSchema } from '@paddock/contracts/names'
import type { Downlink } from '@paddock/contracts/protocol/commands'
import { nodeReportSchema } from '@paddock/contracts/protocol/desired-state'
import { HEARTBEAT_MS, helloSchema } from '@paddock/contracts/protocol/handshake'
import { chunkSchema, loadSchema } from '@paddock/contracts/protocol/live'
import { eventBatchSchema } from '@paddock/contracts/protocol/node-events'
import { initTRPC } from '@trpc/server'
import { z } from 'zod'
import { loadKey } from '@/features/nodes/server'
import { formatError } from '@/platform/trpc-errors'
import { downlink } from './downlink'
import { greetNode } from './greet-node'
import { type Link, ifCurrent } from './link'
import { relayChunks } from './relay-chunks'
import { settleTurns } from './settle-turns'
import { storeEvents } from './store-events'
import { storeReport } from './store-report'

// A link exists only once a node's credential has been checked, and that is the guard of all below.
const t = initTRPC.context<{ link: Link }>().create({ errorFormatter: formatError })

/** A node says `hello`, sends all the `events` that the server lacks, and only then starts to `listen`. */
export const linkRouter = t.router({
  hello: t.procedure.input(helloSchema).mutation(({ ctx, input }) => greetNode(ctx.link, input)),

  events: t.procedure.input(eventBatchSchema).mutation(({ ctx, input }) => storeEvents(ctx.link, input)),

  listen: t.procedure.input(z.object({ openTurns: z.array(idSchema) })).subscription(async function* ({
    ctx,
    input,
    signal,
  }): AsyncGenerator<Downlink> {
    await settleTurns(ctx.link, input.openTurns)
    yield* downlink(ctx.link, signal)
  }),

  /** These commands are on the node's disk, so the server may stop sending them. */
  received: t.procedure
    .input(z.object({ ids: z.array(z.string().max(100)) }))
    .mutation(async ({ ctx: { link }, input }) => {
      await link.scope.db.command.deleteMany({
        where: { id: { in: input.ids }, nodeId: link.scope.actor.id, node: ifCurrent(link) },
      })
    }),

  report: t.procedure.input(nodeReportSchema).mutation(({ ctx, input }) => storeReport(ctx.link, input)),

  chunks: t.procedure.input(z.array(chunkSchema)).mutation(({ ctx, input }) => relayChunks(ctx.link, input)),

  heartbeat: t.procedure.input(loadSchema).mutation(({ ctx: { link }, input }) => {
    link.scope.bus.remember(loadKey(link.scope.actor.id), input, 3 * HEARTBEAT_MS)
  }),
})

export type LinkRouter = typeof linkRouter
