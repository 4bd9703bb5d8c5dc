import { roleSchema } from '@paddock/contracts/access'
import { emailSchema } from '@paddock/contracts/names'
import { z } from 'zod'
import { peopleOf } from '@/features/teams/server'
import { procedure, router } from '@/platform/trpc'
import { removeMember } from './remove-member'
import { setRole } from './set-role'

/** `to` is the admin who gets what the member owned. */
const heirSchema = z.object({ to: emailSchema.optional() })

/** Served under `members`. It lives here because taking access away reaches into most other features. */
export const offboardingRouter = router({
  setRole: procedure('member.manage')
    .input(z.object({ email: emailSchema, role: roleSchema }))
    .mutation(({ ctx, input }) => setRole(ctx.scope, input.email, input.role)),

  remove: procedure('member.manage')
    .input(heirSchema.extend({ email: emailSchema }))
    .mutation(({ ctx, input }) => removeMember(ctx.scope, input.email, input.to)),

  leave: procedure('team.leave')
    .input(heirSchema)
    .mutation(async ({ ctx: { scope }, input }) =>
      removeMember(scope, (await peopleOf(scope))(scope.actor.id).email, input.to),
    ),
})
