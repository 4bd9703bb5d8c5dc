import { join } from 'node:path'
import type { AgentSpec } from '@paddock/contracts/agent-spec'
import { ProblemError } from '@paddock/contracts/errors'
import type { Lends } from '@paddock/contracts/lends'
import type { Mount } from '@paddock/plugin-kit/sandbox'
import { listedLoopbackPorts } from '../egress/match-rules'
import { lendCommand } from '../lending/lend-command'
import { isInside, toRealPath } from '../lending/real-paths'
import { type Toolchain, findToolchains } from '../lending/toolchains'
import type { NodePaths } from '../paths'
import { agentEnv } from './agent-env'
import { findGitDir } from './find-git-dir'
import { type Lender, grantPath } from './grant-path'

/** What an agent's sandboxes see. Plain JSON: a sandbox is current for as long as its plan stays equal. */
export interface AgentPlan {
  agentId: string
  /** A real path, and the same inside the sandbox. */
  folder: string
  folderReadOnly: boolean
  /** False when the spec names the folder. */
  folderIsOwn: boolean
  mounts: Mount[]
  masks: string[]
  env: Record<string, string>
  lentPorts: number[]
  /** The machine's ports that `[network] allow` names. Using one that is not lent prints how to lend it. */
  listedPorts: number[]
  toolchains: string[]
  /** Real paths of the agent's package caches and of the node's support files. */
  cache: string
  support: string
}

async function grantToolchains(asked: string[] | undefined, lends: Lends): Promise<Toolchain[]> {
  const notLent = [...new Set(asked)].filter((name) => !lends.toolchains.includes(name))
  if (notLent.length > 0) {
    throw new ProblemError({
      code: 'toolchain_not_lent',
      cause: `The spec asks for ${notLent.join(' and ')}, which the node does not lend.`,
      cure: "To lend that, run this on the node's machine:",
      command: notLent.map((name) => lendCommand('--toolchain', name)).join(' && '),
    })
  }
  const found = await findToolchains(asked ?? lends.toolchains)
  const absent = asked?.find((name) => !found.some((toolchain) => toolchain.name === name))
  if (absent) {
    throw new ProblemError({
      code: 'toolchain_missing',
      cause: `The spec asks for ${absent}, which is lent but was not found in the home of the node's user.`,
      cure: 'Install it there, or take it out of [run] toolchains.',
    })
  }
  return found
}

/** Each path once. When two grants name the same one, both passed the lends, so the wider holds. */
function mergeMounts(mounts: Mount[]): Mount[] {
  const byTarget = new Map<string, Mount>()
  for (const mount of mounts) {
    const target = mount.target ?? mount.source
    if (byTarget.get(target)?.access !== 'write') byTarget.set(target, mount)
  }
  return [...byTarget.values()]
}

async function grantFiles(spec: AgentSpec, lender: Lender): Promise<Mount[]> {
  const mounts: Mount[] = []
  for (const need of ['read', 'write'] as const) {
    for (const path of spec.files[need]) {
      mounts.push(...(await grantPath(path, need, `A path in [files] ${need}`, lender)))
    }
  }
  return mounts
}

/** Holds a spec against what the node lends. Throws a `ProblemError` that says what to lend. Writes nothing. */
export async function planAgent(input: {
  agentId: string
  spec: AgentSpec
  gitIdentity: { name: string; email: string }
  lends: Lends
  paths: NodePaths
}): Promise<AgentPlan> {
  const { agentId, spec, lends, paths } = input
  const [home, ownFolder, cache, support] = await Promise.all([
    toRealPath(paths.home),
    toRealPath(paths.agent(agentId).folder),
    toRealPath(paths.agent(agentId).cache),
    toRealPath(join(paths.root, 'sandbox-support')),
  ])
  const lender = { lends, home }
  const [folder, ...deeper]: [Mount, ...Mount[]] = spec.folder
    ? await grantPath(spec.folder, 'most', "The agent's folder", lender)
    : [{ source: ownFolder, access: 'write' }]
  const files = await grantFiles(spec, lender)

  const gitDir = spec.folder ? await findGitDir(folder.source) : undefined
  // A spec that names the repository under [files] has said how much of it the agent gets.
  const needsGitDir = gitDir !== undefined && !files.some(({ source }) => isInside(source, gitDir))
  const role = "The git directory of the agent's worktree"
  const repository = needsGitDir ? await grantPath(gitDir, folder.access, role, lender) : []
  const toolchains = await grantToolchains(spec.run.toolchains, lends)

  return {
    agentId,
    folder: folder.source,
    folderReadOnly: folder.access === 'read',
    folderIsOwn: !spec.folder,
    mounts: mergeMounts([
      folder,
      ...deeper,
      ...files,
      ...repository,
      ...toolchains.flatMap(({ mounts }) => mounts),
    ]),
    masks: [home, ...toolchains.flatMap(({ masks }) => masks)],
    env: { ...agentEnv(toolchains, input.gitIdentity), ...spec.env },
    lentPorts: lends.ports.toSorted((a, b) => a - b),
    listedPorts: listedLoopbackPorts(spec.network.allow),
    toolchains: toolchains.map(({ name }) => name),
    cache,
    support,
  }
}
