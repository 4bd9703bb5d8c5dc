import { labelSchema } from '@paddock/contracts/names'
import { z } from 'zod'
import { announce } from '@/platform/announce'
import { audit } from '@/platform/audit'
import { authorize } from '@/platform/authz/authorize'
import { PERMISSIONS } from '@/platform/authz/permissions'
import { fieldError } from '@/platform/field-error'
import { accountProcedure, procedure, router } from '@/platform/trpc'
import { createTeam, deleteTeam, listTeams, switchTeam } from './own-teams'
import { viewTeam } from './team-view'

const named = z.object({ name: labelSchema })

export const teamsRouter = router({
  list: accountProcedure.query(({ ctx }) => listTeams(ctx.platform, ctx.caller)),

  create: accountProcedure
    .input(named)
    .mutation(({ ctx, input }) => createTeam(ctx.platform, ctx.caller, input.name)),

  /** Moves this sign-in to another of the caller's teams. */
  switch: accountProcedure
    .input(z.object({ team: labelSchema }))
    .mutation(({ ctx, input }) => switchTeam(ctx.platform, ctx.caller, input.team)),

  /** Deletes the current team, with its usage and audit log. `name` must be its name. */
  remove: accountProcedure.input(named).mutation(async ({ ctx: { visit, platform, caller }, input }) => {
    const { teamId } = await authorize({ ...visit, identify: async () => caller }, 'team.own')
    if (input.name !== caller.team?.name)
      throw fieldError('name', 'That is not the name of the team that you are in.')
    await deleteTeam(platform, caller, teamId)
  }),

  current: procedure('team.read').query(({ ctx }) => viewTeam(ctx.scope)),

  permissions: procedure('team.read').query(() =>
    Object.entries(PERMISSIONS).map(([name, permission]) => ({ name, ...permission })),
  ),

  rename: procedure('team.manage')
    .input(named)
    .mutation(({ ctx, input: { name } }) =>
      ctx.scope.transact(async (tx) => {
        const { name: was } = await tx.db.team.findFirstOrThrow()
        await tx.db.team.updateMany({ data: { name } })
        await audit(tx, 'team.rename', name, { was })
        announce(tx, 'teams', 'account.me')
      }),
    ),

  /** Lets newcomers from the server's allowed domains join at their first single sign-on, or with null stops that. */
  setJoining: procedure('member.manage')
    .input(z.object({ role: z.enum(['member', 'viewer']).nullable() }))
    .mutation(({ ctx, input: { role } }) =>
      ctx.scope.transact(async (tx) => {
        if (role && tx.config.settings.PADDOCK_SSO_DOMAINS.length === 0)
          throw fieldError(
            'role',
            'Set PADDOCK_SSO_DOMAINS on the server first, or anyone at all could join.',
          )
        const { name } = await tx.db.team.update({ where: { id: tx.teamId }, data: { ssoRole: role } })
        await audit(tx, 'team.set_joining', name, { role })
        announce(tx, 'teams')
      }),
    ),
})
