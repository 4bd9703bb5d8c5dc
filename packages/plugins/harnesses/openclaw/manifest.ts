import type { HarnessManifest } from '@paddock/plugin-kit/harness'

export const manifest: HarnessManifest = {
  name: 'openclaw',
  title: 'OpenClaw',
  version: '2026.9.6',
  apis: ['openai-chat'],
}
