import { refreshAgents } from '@/features/agents/server'
import { setSecretSchema, storeSecret } from '@/features/secrets/server'
import { procedure, router } from '@/platform/trpc'

/** Served under `secrets`. It lives here because a new value has to reach agents, which that feature lies below. */
export const setSecretRouter = router({
  set: procedure('secret.manage')
    .input(setSecretSchema)
    .mutation(({ ctx, input }) =>
      ctx.scope.transact(async (tx) => {
        const { secret, created } = await storeSecret(tx, input)
        await refreshAgents(tx, { secrets: { some: { secretId: secret.id } } })
        return { name: secret.name, hosts: secret.hosts, created }
      }),
    ),
})
