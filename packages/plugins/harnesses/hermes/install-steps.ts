import type { InstallStep } from '@paddock/plugin-kit/harness'

const REPOSITORY = 'https://github.com/NousResearch/hermes-agent.git'
/** The release v2026.9.24. git checks each file against it, and so the lock, which has each package's hash. */
const COMMIT = 'f97608f178d1ffeca59860195ab7da295f7c8e5f'

/** The interpreter is copied, because under `[commands] allow` a link to the system's would lead nowhere. */
const FIND_TOOLS = `
lacking=
for name in python3.13 python3.12 python3.11 python3 ''; do
  [ -z "$name" ] || "$name" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null && break
done
[ -n "$name" ] || lacking='Python 3.11 to 3.13'
for tool in uv git; do
  command -v "$tool" >/dev/null || lacking="\${lacking:+$lacking and }$tool"
done
if [ -n "$lacking" ]; then
  echo "Hermes needs $lacking in /usr/bin or /usr/local/bin on this node: install that there, and try again." >&2
  exit 1
fi
"$name" -m venv --copies --without-pip venv
`

const FETCH_SOURCE = `
git init --quiet source
git -C source fetch --depth 1 "$1" "$2"
git -C source checkout --quiet --detach "$2"
rm -rf source/.git
`

/**
 * `uv sync` would go to the addresses in the lock, and not to the node's own index. Nothing is built, Hermes itself
 * included, since the lock has no hashes for what a build needs.
 */
const FETCH_PACKAGES = `
uv export --quiet --project source --python venv/bin/python --frozen --no-dev --extra acp --extra mcp \\
  --no-emit-project --output-file requirements.txt
uv pip install --no-config --python venv/bin/python --require-hashes --no-deps --only-binary :all: \\
  --compile-bytecode --requirement requirements.txt
`

/** It cannot keep bytecode later, when its folder is read-only. */
const COMPILE =
  'venv/bin/python -m compileall -q source/*.py source/acp_adapter source/agent source/hermes_cli source/tools'

const shell = (script: string, ...args: string[]): string[] => ['/bin/sh', '-ec', script, 'sh', ...args]

export const INSTALL_STEPS: InstallStep[] = [
  { kind: 'run', title: 'Find Python, uv and git', command: shell(FIND_TOOLS) },
  {
    kind: 'run',
    title: 'Fetch its source at the pinned commit',
    command: shell(FETCH_SOURCE, REPOSITORY, COMMIT),
  },
  {
    kind: 'run',
    title: 'Fetch its packages and check their hashes',
    command: shell(FETCH_PACKAGES),
    env: { UV_NO_CACHE: '1', UV_PYTHON_DOWNLOADS: 'never' },
    python: true,
  },
  { kind: 'run', title: 'Compile it', command: shell(COMPILE) },
]
