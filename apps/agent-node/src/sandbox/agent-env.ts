import type { Toolchain } from '../lending/toolchains'
import type { GitSetting } from './git-remotes'
import { CACHE_DIR, SANDBOX_HOME, SUPPORT_DIR } from './places'

export const SYSTEM_PATH = [
  ...(process.platform === 'darwin' ? ['/opt/homebrew/bin'] : []),
  '/usr/local/sbin',
  '/usr/local/bin',
  '/usr/sbin',
  '/usr/bin',
  '/sbin',
  '/bin',
]
/** Where `npm install -g`, `pip install --user`, `cargo install` and `go install` put programs. */
const INSTALLED_PATH = [`${SANDBOX_HOME}/.local/bin`, `${CACHE_DIR}/cargo/bin`, `${CACHE_DIR}/go/bin`]
/** These start the Node.js that runs Paddock, for a machine that has no other. */
export const OWN_LAUNCHERS = ['node', 'npm', 'npx']

function gitEnv(
  { name, email }: { name: string; email: string },
  more: GitSetting[],
): Record<string, string> {
  const settings = Object.entries({
    'user.name': name,
    'user.email': email,
    // Files of the machine's other users appear as nobody's, and git would refuse their repository.
    'safe.directory': '*',
    // The repository's other worktrees are out of sight, which git would take for deleted.
    'gc.worktreePruneExpire': 'never',
  }).concat(more)
  const numbered = settings.flatMap(([key, value], index): [string, string][] => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ])
  return {
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(numbered),
    GIT_TERMINAL_PROMPT: '0',
  }
}

/** An agent's environment, before its spec's `[env]`. Nothing in it comes from the node's own. */
export function agentEnv(
  toolchains: Toolchain[],
  gitIdentity: { name: string; email: string },
  gitSettings: GitSetting[] = [],
  commands?: string[],
): Record<string, string> {
  const lentPath = toolchains.flatMap((toolchain) => toolchain.path)
  const hasLaunchers = commands?.some((name) => OWN_LAUNCHERS.includes(name)) ?? true
  return {
    PATH: [
      ...lentPath,
      ...SYSTEM_PATH,
      ...INSTALLED_PATH,
      ...(hasLaunchers ? [`${SUPPORT_DIR}/bin`] : []),
    ].join(':'),
    HOME: SANDBOX_HOME,
    USER: 'agent',
    LOGNAME: 'agent',
    LANG: 'C.UTF-8',
    XDG_CACHE_HOME: `${CACHE_DIR}/xdg`,
    npm_config_cache: `${CACHE_DIR}/npm`,
    npm_config_prefix: `${SANDBOX_HOME}/.local`,
    // Its check would put a question to the owner about a host that the agent never asked for.
    npm_config_update_notifier: 'false',
    PIP_CACHE_DIR: `${CACHE_DIR}/pip`,
    PIP_DISABLE_PIP_VERSION_CHECK: '1',
    CARGO_HOME: `${CACHE_DIR}/cargo`,
    GOPATH: `${CACHE_DIR}/go`,
    GOCACHE: `${CACHE_DIR}/go-build`,
    // Go's read-only module folders would keep the node from deleting the cache.
    GOFLAGS: '-modcacherw',
    ...gitEnv(gitIdentity, gitSettings),
    ...Object.fromEntries(toolchains.flatMap((toolchain) => Object.entries(toolchain.env))),
  }
}
