import type { SandboxManifest } from '@paddock/plugin-kit/sandbox'

export const manifest: SandboxManifest = {
  name: 'sandbox-runtime',
  title: 'sandbox-runtime',
  platforms: ['darwin', 'linux'],
}
