import { idSchema, nameSchema } from '@paddock/contracts/names'
import type { FolderPage } from '@paddock/contracts/protocol/calls'
import { z } from 'zod'
import { nodeOf } from '@/features/agents/server'
import { callNode } from '@/features/nodes/server'
import { procedure, router } from '@/platform/trpc'
import { findFolder } from './find-folder'

export const filesRouter = router({
  /** One page of a folder. `path` is relative to the agent's folder. */
  list: procedure('agent.talk')
    .input(
      z.object({
        agent: nameSchema,
        /** For an agent with worktrees: the thread whose files to list. */
        thread: idSchema.optional(),
        path: z.string().max(4096).default(''),
        offset: z.int().nonnegative().default(0),
        limit: z.int().min(1).max(1000).default(200),
      }),
    )
    .query(async ({ ctx: { scope }, input: { agent: name, thread, ...page } }): Promise<FolderPage> => {
      const agent = await findFolder(scope, name, thread, 'talk')
      return callNode(scope, nodeOf(agent), (node) =>
        node.folder.query({ agentId: agent.id, threadId: thread, ...page }),
      )
    }),
})
