import { dirname, join } from 'node:path'
import { definePlugin } from '@paddock/plugin-kit/define-plugin'
import type { Harness, HarnessHost, InstallStep } from '@paddock/plugin-kit/harness'
import { rgPath } from '@vscode/ripgrep'
import { EDITS, editStep } from './edits'
import lock from './lock.json'
import { manifest } from './manifest'
import { HELD, HELD_PREFIX } from './plugin-hooks'
import { readCall } from './read-call'
import { settingsFor } from './settings'

const PACKAGE = `opencode-${process.platform}-${process.arch}`
const BINARY = `node_modules/${PACKAGE}/bin/opencode`

/** The binary for this machine alone. `opencode-ai` would bring two more of 214 MB each, and a script to choose. */
function installBinary(): InstallStep {
  const entries = Object.entries(lock.packages).filter(([path]) => path === `node_modules/${PACKAGE}`)
  if (entries.length === 0)
    throw new Error(
      `Paddock has no pinned build of OpenCode for ${process.platform} on ${process.arch}. Use a Linux node.`,
    )
  const optionalDependencies = { [PACKAGE]: manifest.version }
  const packages = { '': { name: manifest.name, optionalDependencies }, ...Object.fromEntries(entries) }
  return { kind: 'npm', lock: { ...lock, packages } }
}

/** Its settings come from a read-only folder, its cache is the thread's own, and it finds a ripgrep before it downloads one. */
const HOLD_AND_EXEC = [
  ...HELD.map((name) => `export ${HELD_PREFIX}${name}="$${name}"`),
  'export XDG_CONFIG_HOME="$1" XDG_CACHE_HOME="$HOME/.cache" PATH="$2:$PATH"',
  'exec "$3" acp --hostname 127.0.0.1',
].join('; ')

const SWITCHED_OFF = [
  'PROJECT_CONFIG',
  'AUTOUPDATE',
  'MODELS_FETCH',
  'LSP_DOWNLOAD',
  'DEFAULT_PLUGINS',
  'EMBEDDED_WEB_UI',
  'FFF',
]

export default definePlugin((host: HarnessHost): Harness => {
  const plugin = join(host.bundles, 'harness/programs/opencode-plugin.cjs')
  return {
    install: ({ node }) => [installBinary(), editStep(node, BINARY, EDITS)],
    configure: (launch) => ({
      'opencode/opencode.json': settingsFor(launch, plugin),
      // It stops if it finds none and cannot write one.
      'opencode/.gitignore': '',
      'instructions.md': launch.instructions,
    }),
    launch: ({ install, configDir, model, toolTimeoutMs }) => ({
      command: ['/bin/sh', '-c', HOLD_AND_EXEC, 'sh', configDir, dirname(rgPath), `${install}/${BINARY}`],
      env: {
        ...Object.fromEntries(SWITCHED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
        // The only way to keep it from loading settings, tools and plugins from ~/.opencode.
        OPENCODE_TEST_HOME: configDir,
        // A sign-in in its home can name a server to take settings from.
        OPENCODE_AUTH_CONTENT: '{}',
        OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER: '1',
        OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS: String(toolTimeoutMs),
        ...(model.maxOutputTokens && {
          OPENCODE_EXPERIMENTAL_OUTPUT_TOKEN_MAX: String(model.maxOutputTokens),
        }),
      },
      files: [plugin, rgPath],
      commands: ['bash'],
    }),
    session: () => ({ bridgeConfigured: true }),
    readCall,
  }
})
