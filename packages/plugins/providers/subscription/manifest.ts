import type { ProviderManifest } from '@paddock/plugin-kit/provider'

export const manifest: ProviderManifest = {
  name: 'subscription',
  title: 'Subscription',
  description:
    'A plan of the harness’s own maker, with no API key. Its credential lies inside the sandbox, and its calls are outside budgets.',
  apis: [],
  key: 'none',
  defaultBaseUrl: '',
  presets: [],
  scripted: false,
  subscription: true,
}
