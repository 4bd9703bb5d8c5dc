import type { HarnessManifest } from '@paddock/plugin-kit/harness'

export const manifest: HarnessManifest = {
  name: 'opencode',
  title: 'OpenCode',
  version: '1.19.5',
  apis: ['openai-chat'],
}
