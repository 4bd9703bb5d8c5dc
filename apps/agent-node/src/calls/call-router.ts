import { idSchema } from '@paddock/contracts/names'
import { z } from 'zod'
import { t } from './call-base'
import { harnessRouter, signInRouter } from './harness-router'

/** What the server may ask of a node, over the sockets that the node dialled. */
export const callRouter = t.router({
  folder: t.procedure
    .input(
      z.object({
        agentId: idSchema,
        /** For that thread's worktree, when it has one. */
        threadId: idSchema.optional(),
        path: z.string(),
        offset: z.int().nonnegative(),
        limit: z.int().min(1).max(1000),
      }),
    )
    .query(({ ctx, input }) => ctx.listFolder(input, input)),

  logs: t.procedure
    .input(z.object({ agentId: idSchema, lines: z.int().positive() }))
    .query(({ ctx, input }) => ctx.readLog(input.agentId, input.lines)),

  /** The text that a turn is writing now, from its start. */
  draft: t.procedure
    .input(z.object({ turnId: idSchema }))
    .query(({ ctx, input }) => ctx.draftOf(input.turnId)),

  models: t.procedure
    .input(z.object({ name: z.string(), kind: z.string(), baseUrl: z.string() }))
    .query(({ ctx, input }) => ctx.listModels(input)),

  harness: harnessRouter,
  signIn: signInRouter,
})

export type CallRouter = typeof callRouter
