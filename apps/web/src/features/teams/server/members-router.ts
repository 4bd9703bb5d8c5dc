import { emailSchema, labelSchema } from '@paddock/contracts/names'
import { z } from 'zod'
import { passwordSchema } from '@/features/accounts/server'
import { oversees } from '@/platform/authz/grants'
import { accountProcedure, openProcedure, procedure, router } from '@/platform/trpc'
import { acceptInvitation, checkInvitation, registerByInvitation } from './accept-invitation'
import { invite, inviteSchema, listInvitations, revokeInvitation } from './invitations'

const byEmail = z.object({ email: emailSchema })
const byToken = z.object({ token: z.string().max(200) })

export const membersRouter = router({
  list: procedure('team.read').query(async ({ ctx: { scope } }) => {
    const members = await scope.db.member.findMany({
      orderBy: [{ role: 'asc' }, { user: { email: 'asc' } }],
      include: { user: true },
    })
    return members.map(({ user, role, createdAt }) => ({
      id: user.id,
      name: user.name,
      email: user.email,
      role,
      joinedAt: createdAt.toISOString(),
      /** Null for a caller who is not told. */
      twoFactor: oversees(scope.actor) ? user.totpStep !== null : null,
    }))
  }),

  invite: procedure('member.manage')
    .input(inviteSchema)
    .mutation(({ ctx, input }) => invite(ctx.scope, input)),

  /** Those that were neither used nor revoked. */
  invitations: procedure('member.manage').query(({ ctx }) => listInvitations(ctx.scope)),

  revokeInvitation: procedure('member.manage')
    .input(byEmail)
    .mutation(({ ctx, input }) => revokeInvitation(ctx.scope, input.email)),
})

/** For whoever holds an invitation's link. Mutations all, so that its token is in no URL. */
export const invitationRouter = router({
  describe: openProcedure('the link’s token')
    .input(byToken)
    .mutation(async ({ ctx, input }) => {
      const { db } = ctx.visit.platform
      const { email, role, team, inviterName } = await checkInvitation(db, input.token)
      const hasAccount = (await db.user.count({ where: { email } })) > 0
      return { email, role, team: team.name, invitedBy: inviterName, hasAccount }
    }),

  register: openProcedure('the link’s token')
    .input(byToken.extend({ name: labelSchema, password: passwordSchema }))
    .mutation(({ ctx, input }) => registerByInvitation(ctx.visit, input)),

  accept: accountProcedure
    .input(byToken)
    .mutation(({ ctx, input }) => acceptInvitation(ctx.platform, ctx.caller, input.token)),
})
