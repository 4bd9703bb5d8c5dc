import { definePlugin } from '@paddock/plugin-kit/define-plugin'
import type { Harness, HarnessHost } from '@paddock/plugin-kit/harness'
import { GATE_SCRIPT } from './gate-script'
import { INSTALL_STEPS } from './install-steps'
import { readCall } from './read-call'
import { START_SCRIPT } from './start-script'
import { writeConfig } from './write-config'

export default definePlugin((_host: HarnessHost): Harness => ({
  install: () => INSTALL_STEPS,
  configure: (launch) => ({
    'start.py': START_SCRIPT,
    'gate.py': GATE_SCRIPT,
    'config.yaml': writeConfig(launch),
    'launch.json': JSON.stringify(launch),
  }),
  launch: ({ install, configDir, stateDir, model, toolTimeoutMs }) => ({
    // With -I, nothing is imported from the agent's folder or home.
    command: [`${install}/venv/bin/python`, '-I', '-B', `${configDir}/start.py`],
    env: {
      HERMES_HOME: stateDir,
      // What config.yaml says there outranks the copy in its home, which the agent can change.
      HERMES_MANAGED_DIR: configDir,
      HERMES_DISABLE_LAZY_INSTALLS: '1',
      TERMINAL_MAX_FOREGROUND_TIMEOUT: String(Math.ceil(toolTimeoutMs / 1000)),
      PADDOCK_HERMES_MODEL: model.name,
    },
    commands: ['bash'],
  }),
  session: () => ({ bridgeConfigured: true }),
  readCall,
}))
