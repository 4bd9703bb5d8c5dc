import { definePlugin } from '../../define-plugin'
import type { SandboxHost } from '../../sandbox'
import { createInPlace } from '../create-in-place'

export default definePlugin((host: SandboxHost) =>
  createInPlace(host, { title: 'This', keeper: 'witnessed-keeper', loopback: 'doors' }),
)
