import { idSchema } from '@paddock/contracts/names'
import { z } from 'zod'
import { procedure, router } from '@/platform/trpc'
import { issueJoinToken } from './issue-join-token'
import { listNodes } from './node-view'

export const nodesRouter = router({
  list: procedure('node.read').query(({ ctx }) => listNodes(ctx.scope)),

  issueToken: procedure('node.manage').mutation(({ ctx }) => issueJoinToken(ctx.scope, ctx.scope.actor.id)),

  /** The id of the node that a token enrolled, once it has. */
  joinedWith: procedure('node.manage')
    .input(z.object({ tokenId: idSchema }))
    .query(async ({ ctx, input }) => {
      const token = await ctx.scope.db.joinToken.findUnique({
        where: { id: input.tokenId, ownerId: ctx.scope.actor.id },
      })
      return { nodeId: token?.nodeId ?? null }
    }),
})
