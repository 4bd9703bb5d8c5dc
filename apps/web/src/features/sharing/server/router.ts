import { procedure, router } from '@/platform/trpc'
import { share, shareSchema } from './share'

/** Who has what is in each thing's own view, under `access`. */
export const sharingRouter = router({
  set: procedure('sharing.manage')
    .input(shareSchema)
    .mutation(({ ctx, input }) => share(ctx.scope, input)),
})
