import { PaddockError } from '@paddock/contracts/errors'
import { definePlugin } from '@paddock/plugin-kit/define-plugin'
import type { Provider, ProviderHost } from '@paddock/plugin-kit/provider'

export default definePlugin((_host: ProviderHost): Provider => ({
  admit() {
    throw new PaddockError(
      'forbidden',
      'On a subscription, the harness calls its maker itself, and not the gateway.',
    )
  },
  listModels: async () => [],
}))
