import { PaddockError } from '@paddock/contracts/errors'
import { initTRPC } from '@trpc/server'
import { type Access, type Visit, authorize } from './authz/authorize'
import type { Permission } from './authz/permissions'
import { formatError } from './trpc-errors'

// The bare `t.procedure` stays in this file: a procedure that names no guard cannot be written.
const t = initTRPC
  .context<{ visit: Visit }>()
  .meta<{ access: Access }>()
  .create({ errorFormatter: formatError })

export const { router, mergeRouters } = t

/* oxlint-disable typescript/explicit-function-return-type -- only tRPC can spell its builders' types */

/** For members who hold `permission`. The handler gets their team's rows, and no way to any other. */
export function procedure(permission: Permission) {
  return t.procedure
    .meta({ access: permission })
    .use(async ({ ctx, next }) =>
      next({ ctx: { visit: null, scope: await authorize(ctx.visit, permission) } }),
    )
}

/** For anyone with a sign-in or an API token, in a team or not. */
export const callerProcedure = t.procedure
  .meta({ access: 'identified' })
  .use(async ({ ctx, next }) =>
    next({ ctx: { platform: ctx.visit.platform, caller: await ctx.visit.identify() } }),
  )

/** For a person's own account. An API token cannot reach it, or it could make itself a sign-in. */
export const accountProcedure = callerProcedure.meta({ access: 'signed-in' }).use(({ ctx, next }) => {
  if (ctx.caller.token)
    throw new PaddockError('forbidden', 'An API token cannot act on an account. Sign in to do that.')
  return next()
})

/** For anyone at all. `reason` says what protects it instead. */
export function openProcedure(reason: string) {
  return t.procedure.meta({ access: { open: reason } })
}
