import { join } from 'node:path'
import { storableText } from '@paddock/contracts/storable'
import { definePlugin } from '@paddock/plugin-kit/define-plugin'
import type { Harness, HarnessHost } from '@paddock/plugin-kit/harness'
import { rgPath } from '@vscode/ripgrep'

/** These are for the agent's commands. The harness starts without them, and hands them on. */
const HELD = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS', 'NODE_USE_ENV_PROXY']
const HOLD_AND_EXEC = [
  ...HELD.map((name) => `export PADDOCK_HARNESS_HELD_${name}="$${name}"`),
  `unset ${HELD.join(' ')}`,
  'exec "$@"',
].join('; ')

export default definePlugin((host: HarnessHost): Harness => {
  const bundle = join(host.bundles, 'harness')
  return {
    launch: ({ model, instructions, stateDir, toolTimeoutMs }) => ({
      command: [
        '/bin/sh',
        '-c',
        HOLD_AND_EXEC,
        'sh',
        host.runtime,
        join(bundle, 'boot.cjs'),
        join(bundle, `${model.api}.js`),
      ],
      env: {
        PADDOCK_HARNESS_MODEL_URL: model.url,
        PADDOCK_HARNESS_MODEL_KEY: model.key,
        PADDOCK_HARNESS_MODEL_NAME: model.name,
        PADDOCK_HARNESS_MAX_OUTPUT_TOKENS: String(model.maxOutputTokens ?? ''),
        // A variable cannot hold NUL.
        PADDOCK_HARNESS_INSTRUCTIONS: storableText(instructions),
        PADDOCK_HARNESS_STATE_DIR: stateDir,
        PADDOCK_HARNESS_TOOL_TIMEOUT_MS: String(toolTimeoutMs),
        PADDOCK_HARNESS_RIPGREP: rgPath,
      },
      files: [host.runtime, bundle, rgPath],
      commands: ['sh', 'bash', 'cat'],
    }),
    readCall: () => ({ asNamed: true }),
  }
})
