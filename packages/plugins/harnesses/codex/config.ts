import type { HarnessLaunch } from '@paddock/plugin-kit/harness'

type Config = Record<string, string | number | boolean | string[]>

export const KEY_VARIABLE = 'PADDOCK_MODEL_KEY'
export const TOKEN_VARIABLE = 'PADDOCK_BRIDGE_TOKEN'

const FEATURES_OFF = [
  // Codex does not ask about what is typed into a command's terminal. With no terminal, its input is closed.
  'unified_exec_tty',
  // These run programs unasked.
  'hooks',
  'shell_snapshot',
  'skill_mcp_dependency_install',
  // These act on OpenAI's side, or fetch from there.
  'apps',
  'plugins',
  'tool_suggest',
  'image_generation',
  'api_key_model_discovery',
  // These need a desktop.
  'browser_use',
  'computer_use',
  // It starts turns by itself.
  'goals',
  // A turn would hang on a refused connection.
  'unbounded_connection_retries',
]

export const BASE: Config = {
  'analytics.enabled': false,
  'feedback.enabled': false,
  'otel.metrics_exporter': 'none',
  check_for_update_on_startup: false,
  cli_auth_credentials_store: 'file',
}

function throughGateway({ url }: HarnessLaunch['model']): Config {
  return {
    model_provider: 'paddock',
    'model_providers.paddock.name': 'Paddock',
    'model_providers.paddock.base_url': `${url}/v1`,
    'model_providers.paddock.wire_api': 'responses',
    'model_providers.paddock.env_key': KEY_VARIABLE,
  }
}

export function configFor({ model, subscription, bridge }: HarnessLaunch): Config {
  const server = `mcp_servers.${bridge.name}`
  return {
    ...BASE,
    ...Object.fromEntries(FEATURES_OFF.map((name) => [`features.${name}`, false])),
    ...(subscription ? { model_provider: 'openai' } : throughGateway(model)),
    model: model.name,
    web_search: 'disabled',
    'tools.update_plan.enabled': true,
    'tools.experimental_request_user_input.enabled': false,
    'skills.bundled.enabled': false,
    // codex-acp passes on neither a subagent's diffs nor its results, and one can outlive its turn.
    'agents.enabled': false,
    // A login shell would replace the sandbox's PATH.
    allow_login_shell: false,
    // By default an agent's own variables could be dropped for having KEY or TOKEN in their names.
    'shell_environment_policy.ignore_default_excludes': true,
    'shell_environment_policy.exclude': [KEY_VARIABLE, TOKEN_VARIABLE],
    [`${server}.url`]: bridge.url,
    [`${server}.bearer_token_env_var`]: TOKEN_VARIABLE,
    [`${server}.required`]: true,
    [`${server}.omit_tools_from`]: ['deferred'],
    // The bridge asks for itself.
    [`${server}.default_tools_approval_mode`]: 'approve',
    [`${server}.tool_timeout_sec`]: Math.ceil(bridge.timeoutMs / 1000),
  }
}

/** Flags outrank every settings file. Each value is TOML, which for these types JSON also is. */
export function asFlags(config: Config): string[] {
  return Object.entries(config).flatMap(([key, value]) => ['-c', `${key}=${JSON.stringify(value)}`])
}
