import type { SandboxManifest } from '@paddock/plugin-kit/sandbox'

export const manifest: SandboxManifest = {
  name: 'bubblewrap',
  title: 'bubblewrap',
  platforms: ['linux'],
}
