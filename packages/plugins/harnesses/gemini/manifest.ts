import type { HarnessManifest } from '@paddock/plugin-kit/harness'

export const manifest: HarnessManifest = {
  name: 'gemini',
  title: 'Gemini CLI',
  version: '0.72.0',
  apis: ['google-generate'],
}
