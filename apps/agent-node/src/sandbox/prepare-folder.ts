import { existsSync } from 'node:fs'
import { mkdir, opendir, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { AgentSpec } from '@paddock/contracts/agent-spec'
import { type Problem, ProblemError } from '@paddock/contracts/errors'
import type { Lends } from '@paddock/contracts/lends'
import type { EgressEntry } from '@paddock/contracts/protocol/node-events'
import type { Mount, Sandbox } from '@paddock/plugin-kit/sandbox'
import { createEgress } from '../egress/create-egress'
import { listedLoopbackPorts } from '../egress/match-rules'
import { lendCommand } from '../lending/lend-command'
import { isInside, toRealPath } from '../lending/real-paths'
import type { NodePaths } from '../paths'
import { findGitDir } from './find-git-dir'
import { grantPath } from './grant-path'
import type { AgentPlan } from './plan-agent'
import { startSandbox } from './start-sandbox'

interface Preparation {
  plan: AgentPlan
  spec: AgentSpec
  lends: Lends
  paths: NodePaths
  logEgress: (entry: EgressEntry) => void
  log: (line: string) => void
  signal: AbortSignal
}

interface Source {
  /** What `git clone` is given. */
  location: string
  mounts: Mount[]
  hosts: string[]
}

/**
 * A clone grows in the folder $1, is renamed to $2 when whole, and is then moved up. So whenever it is
 * cut off, the next run either starts afresh or finishes the move. A sandbox does it, as the folder is hostile.
 */
const CLONE = `set -e
if [ ! -d "$2" ]; then
  rm -rf "$1"
  git -c http.lowSpeedLimit=1 -c http.lowSpeedTime=120 clone --quiet --no-local -- "$3" "$1"
  mv "$1" "$2"
fi
for entry in "$2"/* "$2"/.[!.]* "$2"/..?*; do
  if [ -e "$entry" ] || [ -L "$entry" ]; then mv "$entry" .; fi
done
rmdir "$2"`
const CLEAN_UP = 'rm -rf "$1"'
const LAST_WORDS = 1500

/** The last preparation of each folder. Threads that wake together take turns. */
const underWay = new Map<string, Promise<void>>()

const partName = (plan: AgentPlan): string => `.paddock-cloning-${plan.agentId}`
const wholeName = (plan: AgentPlan): string => `.paddock-cloned-${plan.agentId}`

async function needsClone(plan: AgentPlan): Promise<boolean> {
  if (existsSync(join(plan.folder, wholeName(plan)))) return true
  for await (const { name } of await opendir(plan.folder)) {
    if (name !== partName(plan)) return false
  }
  return true
}

function cloneFailed(repo: string, why: string): ProblemError {
  return new ProblemError({
    code: 'clone_failed',
    cause: `Cloning ${repo} failed: ${why}`,
    cure: 'Check [git] repo in the spec, and that the repository can be read without signing in.',
  })
}

async function findSource(repo: string, { plan, lends, paths }: Preparation): Promise<Source> {
  const isPath = /^[/~]/.test(repo)
  if (!isPath && !URL.canParse(repo)) throw cloneFailed(repo, 'it is not a URL.')
  const url = isPath ? undefined : new URL(repo)
  if (url && url.protocol !== 'file:') {
    const port = url.port || (url.protocol === 'https:' ? 443 : 80)
    return { location: url.href, mounts: [], hosts: [`${url.hostname}:${port}`] }
  }
  const lender = { lends, home: await toRealPath(paths.home) }
  const [mount] = await grantPath(
    url ? fileURLToPath(url) : repo,
    'read',
    'The repository in [git] repo',
    lender,
  )
  const gitDir = await findGitDir(mount.source)
  const shared = gitDir ? await grantPath(gitDir, 'read', 'The git directory of [git] repo', lender) : []
  const mounts = [mount, ...shared].filter(({ source }) => !isInside(plan.folder, source))
  return { location: mount.source, mounts, hosts: [] }
}

/** Resolves with the problem that stopped the script, if one did. */
async function runScript(
  sandbox: Sandbox,
  script: string,
  source: Source,
  { plan, spec, lends, paths, logEgress, signal }: Preparation,
): Promise<ProblemError | undefined> {
  const allow = [...source.hosts, ...spec.network.allow]
  let notLent: Problem | undefined
  let refusal = ''
  const egress = createEgress({
    rules: () => ({ allow, other: spec.network.other, lends }),
    ask: () => Promise.resolve({ allowed: false, reason: 'nobody is asked during a clone' }),
    log: (entry) => {
      refusal = entry.reason ?? refusal
      logEgress(entry)
    },
    onNotLent: (problem) => (notLent = problem),
  })
  // No thread's id holds a dot.
  const thread = paths.thread(plan.agentId, '.clone')
  let stderr = ''
  try {
    const running = await startSandbox(sandbox, {
      plan: { ...plan, mounts: [...plan.mounts, ...source.mounts], listedPorts: listedLoopbackPorts(allow) },
      thread,
      egress,
      doors: {},
      program: () => ({
        command: ['/bin/sh', '-c', script, 'sh', partName(plan), wholeName(plan), source.location],
        // Through the proxy even to loopback, which also reaches lent ports below 1024.
        env: { no_proxy: '', NO_PROXY: '' },
      }),
    })
    const stop = (): void => void running.kill()
    signal.addEventListener('abort', stop)
    if (signal.aborted) stop()
    running.stdin.end()
    running.stdout.resume()
    for await (const chunk of running.stderr.setEncoding('utf8'))
      stderr = `${stderr}${chunk}`.slice(-LAST_WORDS)
    const code = await running.exited
    signal.removeEventListener('abort', stop)
    if (code === 0) return undefined
  } finally {
    egress.close()
    await rm(dirname(thread.home), { recursive: true, force: true })
  }
  return notLent
    ? new ProblemError(notLent)
    : cloneFailed(source.location, `${stderr.trim()} ${refusal}`.trim())
}

async function cloneIfEmpty(sandbox: Sandbox, repo: string, input: Preparation): Promise<void> {
  const { plan, log, signal } = input
  if (!(await needsClone(plan))) return
  signal.throwIfAborted()
  if (plan.folderReadOnly) {
    throw new ProblemError({
      code: 'folder_read_only',
      cause: `[git] repo cannot be cloned into ${plan.folder}, which is lent read-only.`,
      cure: "To lend it for writing, run this on the node's machine:",
      command: lendCommand(plan.folder),
    })
  }
  const source = await findSource(repo, input)
  log(`Cloning ${repo}`)
  const failure = await runScript(sandbox, CLONE, source, input)
  if (!failure) return log(`Cloned ${repo}`)
  if (existsSync(join(plan.folder, partName(plan)))) {
    await runScript(sandbox, CLEAN_UP, source, { ...input, signal: new AbortController().signal })
  }
  signal.throwIfAborted()
  throw failure
}

/** Makes the agent's own folder, and clones `[git] repo` into an empty one. Aborted, it throws the reason. */
export async function prepareFolder(sandbox: Sandbox, input: Preparation): Promise<void> {
  const { folder, folderIsOwn } = input.plan
  const { repo } = input.spec.git
  if (folderIsOwn) await mkdir(folder, { recursive: true, mode: 0o700 })
  if (!repo) return

  const clone = (): Promise<void> => cloneIfEmpty(sandbox, repo, input)
  const turn = (underWay.get(folder) ?? Promise.resolve()).then(clone, clone)
  underWay.set(folder, turn)
  try {
    await turn
  } finally {
    if (underWay.get(folder) === turn) underWay.delete(folder)
  }
}
