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

/** For a person's own account. */
export const accountProcedure = t.procedure
  .meta({ access: 'signed-in' })
  .use(async ({ ctx, next }) =>
    next({ ctx: { platform: ctx.visit.platform, caller: await ctx.visit.identify() } }),
  )

/** For anyone at all. `reason` says what protects it instead. */
export function openProcedure(reason: string) {
  return t.procedure.meta({ access: { open: reason } })
}
