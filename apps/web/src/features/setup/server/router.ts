import { z } from 'zod'
import { checkLink } from '@/features/accounts/server'
import { openProcedure, router } from '@/platform/trpc'
import { createOwner, ownerSchema } from './create-owner'

export const setupRouter = router({
  status: openProcedure('it says only whether there is an owner').query(async ({ ctx }) => ({
    needsOwner: (await ctx.visit.platform.db.user.count()) === 0,
  })),

  createOwner: openProcedure('the token of the link printed on the console')
    .input(ownerSchema.extend({ token: z.string().max(200) }))
    .mutation(async ({ ctx: { visit }, input }) => {
      await createOwner(visit.platform, input, await checkLink(visit.platform.db, 'setup', input.token))
    }),
})
