import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import type { HarnessLaunch } from '@paddock/plugin-kit/harness'
import type { Block, Context, Load } from './dsh'
import { listPlugins } from './list-plugins'
import { mountModel } from './mount-model'

export interface Started {
  context: Context
  userMessage: (content: Block[]) => object
  /** Apart from the start, since an install's health check has no bridge. */
  connectBridge: () => Promise<void>
}

type Shell = new (...args: unknown[]) => { resolve(request: { env?: object }): object }

/**
 * The harness keeps from its commands each variable that is named like a credential. Here those are the secrets
 * that the agent was given for its commands, and `GIT_CONFIG_KEY_0`, without which git does not start.
 */
function withWholeEnv(Base: Shell, isWithheld: RegExp): Shell {
  const withheld = Object.fromEntries(Object.entries(process.env).filter(([name]) => isWithheld.test(name)))
  return class extends Base {
    override resolve(request: { env?: object }): object {
      return super.resolve({ ...request, env: { ...withheld, ...request.env } })
    }
  }
}

export async function startHarness(launch: HarnessLaunch): Promise<Started> {
  const { resolve } = createRequire(`${launch.install}/`)
  const load: Load = (name) => import(pathToFileURL(resolve(`@deepseek-ai/${name}`)).href)
  const cordis = await load<{ Context: new () => Context }>('cordis')
  const llm = await load<{ createUserMessage: (message: object) => object }>('dsh-llm')
  const subprocess = await load<{ SENSITIVE_ENV_PATTERN: RegExp }>('dsh-subprocess')
  const context = new cordis.Context()

  async function mount(name: string, config: object = {}): Promise<void> {
    const module = await load<{ default?: unknown }>(name)
    const plugin = module.default ?? module
    await context.plugin(
      name === 'dsh-bash-local' ? withWholeEnv(plugin as Shell, subprocess.SENSITIVE_ENV_PATTERN) : plugin,
      config,
    )
  }

  for (const [name, config] of listPlugins(launch)) await mount(name, config)
  await mountModel(context, load, launch.model)
  context.systemPrompt.variable('instructions', () => launch.instructions)

  const { name, url, token, timeoutMs } = launch.bridge
  let connecting: Promise<void> | undefined
  return {
    context,
    userMessage: (content) => llm.createUserMessage({ content, source: { kind: 'user' } }),
    connectBridge: () =>
      (connecting ??= mount('dsh-mcp-client', {
        serverName: name,
        transport: 'streamable-http',
        url,
        headers: { Authorization: `Bearer ${token}` },
        toolCallTimeoutMs: timeoutMs,
        failOnStartupError: true,
      })),
  }
}
