import type { SandboxManifest } from '@paddock/plugin-kit/sandbox'

export const manifest: SandboxManifest = {
  name: 'none',
  title: 'No sandbox',
  platforms: ['darwin', 'linux'],
}
