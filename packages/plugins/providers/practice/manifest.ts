import type { ProviderManifest } from '@paddock/plugin-kit/provider'

export const manifest: ProviderManifest = {
  name: 'practice',
  title: 'Practice',
  description:
    'A script, not a model. It runs each line that starts with "$ ", so that a set-up can be tried with no key.',
  apis: ['openai-chat'],
  key: 'none',
  defaultBaseUrl: '',
  presets: [],
  scripted: true,
}
