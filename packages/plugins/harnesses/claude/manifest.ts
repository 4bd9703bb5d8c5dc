import type { HarnessManifest } from '@paddock/plugin-kit/harness'

export const manifest: HarnessManifest = {
  name: 'claude',
  title: 'Claude Code',
  version: '0.101.0',
  install: { node: '>=22' },
  apis: ['anthropic-messages'],
}
