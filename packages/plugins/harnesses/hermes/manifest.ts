import type { HarnessManifest } from '@paddock/plugin-kit/harness'

export const manifest: HarnessManifest = {
  name: 'hermes',
  title: 'Hermes',
  version: '0.0.0',
  apis: ['openai-chat'],
}
