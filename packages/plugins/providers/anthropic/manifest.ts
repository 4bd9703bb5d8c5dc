import type { ProviderManifest } from '@paddock/plugin-kit/provider'

export const manifest: ProviderManifest = {
  name: 'anthropic',
  title: 'Anthropic',
  description: 'Claude models, through the Messages API.',
  apis: ['anthropic-messages'],
  key: 'required',
  defaultBaseUrl: 'https://api.anthropic.com',
  presets: [],
  scripted: false,
  priceList: 'anthropic',
}
