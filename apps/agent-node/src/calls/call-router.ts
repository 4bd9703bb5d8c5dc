import { type ErrorCode, HTTP_STATUS, isPaddockError } from '@paddock/contracts/errors'
import type { ModelListing } from '@paddock/contracts/model'
import { idSchema } from '@paddock/contracts/names'
import type { FolderPage } from '@paddock/contracts/protocol/calls'
import type { Chunk } from '@paddock/contracts/protocol/live'
import { initTRPC } from '@trpc/server'
import { z } from 'zod'

/** What the rest of the node does for the server's calls. */
export interface CallHandlers {
  listFolder: (
    where: { agentId: string; threadId?: string; path: string },
    page: { offset: number; limit: number },
  ) => Promise<FolderPage>
  readLog: (agentId: string, lines: number) => Promise<string[]>
  draftOf: (turnId: string) => Chunk[]
  listModels: (provider: { name: string; kind: string; baseUrl: string }) => Promise<ModelListing[]>
}

const t = initTRPC.context<CallHandlers>().create({
  errorFormatter({ error, shape }) {
    const code: ErrorCode = isPaddockError(error.cause) ? error.cause.code : 'internal'
    return {
      code: shape.code,
      message: error.message,
      data: { code, message: error.message, httpStatus: HTTP_STATUS[code] },
    }
  },
})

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
})

export type CallRouter = typeof callRouter
