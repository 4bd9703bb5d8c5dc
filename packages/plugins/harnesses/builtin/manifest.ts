import type { HarnessManifest } from '@paddock/plugin-kit/harness'

export const manifest: HarnessManifest = {
  name: 'builtin',
  title: 'Built-in',
  apis: ['anthropic-messages', 'openai-responses', 'openai-chat', 'google-generate'],
}
