import { join } from 'node:path'
import { definePlugin } from '@paddock/plugin-kit/define-plugin'
import type { Harness, HarnessHost } from '@paddock/plugin-kit/harness'
import lock from './lock.json'

export default definePlugin((host: HarnessHost): Harness => {
  const program = join(host.bundles, 'harness/programs/deepseek-acp.cjs')
  return {
    install: () => [{ kind: 'npm', lock }],
    configure: (launch) => ({ 'launch.json': JSON.stringify(launch) }),
    launch: ({ node, configDir, stateDir }) => ({
      command: [node, program, `${configDir}/launch.json`],
      env: { DSH_HOME: stateDir },
      files: [program],
      commands: ['bash'],
    }),
    session: () => ({ bridgeConfigured: true }),
    readCall: ({ name, _meta: meta }) => ({
      asNamed: true,
      bridged: meta?.bridged === true && name ? name : undefined,
    }),
  }
})
