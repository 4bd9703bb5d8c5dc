import { nameSchema } from '@paddock/contracts/names'
import { z } from 'zod'
import { procedure, router } from '@/platform/trpc'
import { addProvider } from './add-provider'
import { editProvider } from './edit-provider'
import { listModels, listModelsAt } from './list-models'
import { addProviderSchema, connectionSchema, editProviderSchema } from './provider-input'
import { listProviders } from './provider-view'
import { removeProvider } from './remove-provider'
import { resolveConnection } from './resolve-connection'

const named = z.object({ name: nameSchema })

export const providersRouter = router({
  kinds: procedure('provider.read').query(({ ctx }) =>
    ctx.scope.plugins.providers.map(({ manifest }) => manifest),
  ),

  list: procedure('provider.read').query(({ ctx }) => listProviders(ctx.scope)),

  add: procedure('provider.add')
    .input(addProviderSchema)
    .mutation(({ ctx, input }) => addProvider(ctx.scope, input)),

  edit: procedure('provider.add')
    .input(editProviderSchema)
    .mutation(({ ctx, input }) => editProvider(ctx.scope, input)),

  remove: procedure('provider.add')
    .input(named)
    .mutation(({ ctx, input }) => removeProvider(ctx.scope, input.name)),

  /** "Test connection" for settings that are not saved yet. A mutation, so that the key is in no URL. */
  test: procedure('provider.add')
    .input(connectionSchema.extend({ name: nameSchema.default('new') }))
    .mutation(async ({ ctx: { scope }, input }) =>
      listModelsAt(scope, input.name, await resolveConnection(scope, input)),
    ),

  /** The model picker, and "Test connection" for a saved provider. */
  models: procedure('agent.configure')
    .input(named)
    .query(({ ctx, input }) => listModels(ctx.scope, input.name)),
})
