import { definePlugin } from '@paddock/plugin-kit/define-plugin'
import { createInPlace } from '@paddock/plugin-kit/in-place/create-in-place'
import type { Sandbox, SandboxHost } from '@paddock/plugin-kit/sandbox'

export default definePlugin((host: SandboxHost): Sandbox =>
  createInPlace(host, { title: 'A run with no sandbox', keeper: 'plain-keeper', loopback: 'all' }),
)
