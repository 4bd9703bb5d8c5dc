import type { HarnessManifest } from '@paddock/plugin-kit/harness'

export const manifest: HarnessManifest = {
  name: 'deepseek',
  title: 'DeepSeek Harness',
  version: '0.1.0-rc.8',
  apis: ['openai-chat'],
}
