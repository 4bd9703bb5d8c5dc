import type { HarnessManifest } from '@paddock/plugin-kit/harness'

export const manifest: HarnessManifest = {
  name: 'codex',
  title: 'Codex',
  version: '2.13.0',
  apis: ['openai-responses'],
}
