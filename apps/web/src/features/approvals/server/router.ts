import { idSchema, nameSchema } from '@paddock/contracts/names'
import { z } from 'zod'
import { findAgent } from '@/features/agents/server'
import { procedure, router } from '@/platform/trpc'
import { answerApproval, answerSchema } from './answer-approval'
import { listPending } from './list-pending'
import { listRules, revokeRule } from './standing-rules'

export const approvalsRouter = router({
  list: procedure('agent.read').query(({ ctx }) => listPending(ctx.scope)),

  answer: procedure('agent.approve')
    .input(answerSchema)
    .mutation(({ ctx, input }) => answerApproval(ctx.scope, input)),

  /** What "always" answers have allowed. */
  rules: procedure('agent.read')
    .input(z.object({ agent: nameSchema.optional() }))
    .query(async ({ ctx: { scope }, input }) =>
      listRules(scope, input.agent ? (await findAgent(scope, input.agent, 'know')).id : undefined),
    ),

  revokeRule: procedure('agent.configure')
    .input(z.object({ id: idSchema }))
    .mutation(({ ctx, input }) => revokeRule(ctx.scope, input.id)),
})
