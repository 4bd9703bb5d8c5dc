import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import type { AddressInfo, Server } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { agentSpecSchema } from '@paddock/contracts/agent-spec'
import { lendsSchema } from '@paddock/contracts/lends'
import type { ReleasedSecret } from '@paddock/contracts/protocol/desired-state'
import type { EgressEntry, SecretUse } from '@paddock/contracts/protocol/node-events'
import { makeTree } from '@paddock/plugin-kit/conformance/sandbox-rig'
import bubblewrap from '@paddock/plugins/sandboxes/bubblewrap/node'
import { onTestFinished, vi } from 'vitest'
import { createEgress } from '../../egress/create-egress'
import { nodePaths } from '../../paths'
import { boundHosts } from '../../secrets/bindings'
import { openKeyring } from '../../secrets/keyring'
import { openWorktree } from '../../worktrees/open-worktree'
import { planAgent } from '../plan-agent'
import { prepareFolder } from '../prepare-folder'
import { startSandbox } from '../start-sandbox'

export const sandbox = bubblewrap.create({ spawn, runtime: process.execPath })

export async function listen(server: Server) {
  const sockets = new Set<{ destroy: () => void }>()
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})))
  onTestFinished(() => {
    server.close()
    for (const socket of sockets) socket.destroy()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return (server.address() as AddressInfo).port
}

export function git(folder: string, ...args: string[]) {
  const identity = ['-c', 'user.name=Owner', '-c', 'user.email=owner@example.com']
  const env = { PATH: process.env.PATH }
  return execFileSync('git', ['-C', folder, ...identity, ...args], { env, encoding: 'utf8', stdio: 'pipe' })
}

export function commitAll(folder: string) {
  git(folder, 'init', '-b', 'main')
  git(folder, 'add', '.')
  git(folder, 'commit', '-m', 'Start')
}

/** Makes `home` the owner's home for this test, with no toolchain named by a variable. */
export function stubHome(home: string) {
  const variables =
    'NVM_DIR RUSTUP_HOME CARGO_HOME PYENV_ROOT MISE_DATA_DIR MISE_CONFIG_DIR XDG_DATA_HOME XDG_CONFIG_HOME'
  for (const name of variables.split(' ')) vi.stubEnv(name, '')
  vi.stubEnv('HOME', home)
  onTestFinished(() => void vi.unstubAllEnvs())
}

/** A node's machine in a temporary folder, with PADDOCK_HOME at `.paddock` inside it. */
export function makeMachine(files: Record<string, string> = {}) {
  const root = makeTree({ '.paddock/node/identity.json': 'node-secret', ...files })
  const paths = nodePaths(join(root, '.paddock'))
  const at = (name: string) => join(root, name)
  const folders = (...names: string[]) =>
    names.map((name) => ({ path: at(name.replace(/:ro$/, '')), readOnly: name.endsWith(':ro') }))

  /** What the server holds. A test may change it while a sandbox runs. */
  const vault = { secrets: [] as ReleasedSecret[], releases: 0, uses: [] as SecretUse[] }
  const listed = () => vault.secrets.map(({ name, version, hosts }) => ({ name, version, hosts }))

  async function agent(specInput = {}, lendsInput = {}, agentId = 'agent-1') {
    const spec = agentSpecSchema.parse({ name: 'coder', model: { provider: 'p', name: 'm' }, ...specInput })
    const lends = lendsSchema.parse(lendsInput)
    const gitIdentity = { name: 'coder', email: 'owner@example.com' }
    const plan = await planAgent({ agentId, spec, gitIdentity, lends, paths, secrets: listed() })
    const log: EgressEntry[] = []

    const { signal } = new AbortController()

    async function release() {
      vault.releases += 1
      return structuredClone(vault.secrets)
    }
    const current = () => ({ spec, secrets: listed() })
    const logUse = (use: SecretUse) => void vault.uses.push(use)
    const newKeyring = () =>
      openKeyring({ paths, current, release, logUse, turnId: () => 'turn' }, { plan, spec }, signal)
    const prepare = () =>
      prepareFolder(sandbox, {
        ...current(),
        plan,
        lends,
        paths,
        signal,
        openKeyring: newKeyring,
        log() {},
        logEgress() {},
      })

    async function openEgress() {
      const keyring = await newKeyring()
      const egress = createEgress({
        secrets: keyring.proxy,
        rules: () => ({
          ...spec.network,
          allow: [...spec.network.allow, ...boundHosts(spec, listed())],
          lends,
        }),
        ask: async () => ({ allowed: false }),
        log: (entry) => log.push(entry),
        resolve: async () => ['127.0.0.1'],
      })
      onTestFinished(egress.close)
      return { egress, env: keyring.env }
    }

    async function run(script: string, threadId = 'thread-1') {
      const own = await openWorktree(sandbox, {
        plan,
        paths,
        signal,
        thread: { threadId, threadName: 'Fix: it' },
        network: async () => undefined,
        log() {},
      })
      const { egress, env } = await openEgress()
      const thread = paths.thread(agentId, threadId)
      const program = () => ({ command: ['bash', '-ec', script], env: {} })
      const running = await startSandbox(sandbox, {
        plan: { ...own, env },
        thread,
        egress,
        doors: {},
        program,
      })
      onTestFinished(running.kill)
      const [code, stdout, stderr] = await Promise.all([
        running.exited,
        text(running.stdout),
        text(running.stderr),
      ])
      egress.close()
      if (code !== 0) throw new Error(`Exit ${code}: ${stdout}${stderr}`)
      return stdout
    }
    return { spec, lends, plan, log, run, prepare, openEgress }
  }
  return { root, paths, at, folders, agent, vault }
}
