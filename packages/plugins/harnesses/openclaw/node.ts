import { definePlugin } from '@paddock/plugin-kit/define-plugin'
import type { Harness, HarnessHost } from '@paddock/plugin-kit/harness'

export default definePlugin((_host: HarnessHost): Harness => ({
  launch: () => ({ command: ['false'], env: {} }),
}))
