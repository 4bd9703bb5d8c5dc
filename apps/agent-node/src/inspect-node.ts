import type { Lends } from '@paddock/contracts/lends'
import type { SandboxStatus } from '@paddock/contracts/protocol/desired-state'
import { readLends } from './lending/lends-file'
import { findToolchains } from './lending/toolchains'
import { type Identity, readIdentity } from './link/identity'
import { openSandbox } from './open-sandbox'
import { nodePaths } from './paths'
import { isStoreInUse } from './store/open-store'

export interface NodeFacts {
  identity: Identity | null
  running: boolean
  sandbox: SandboxStatus
  lends: Lends
  toolchainsFound: string[]
}

/** What is true of this machine as a node, found without the daemon or the server. */
export async function inspectNode(home: string): Promise<NodeFacts> {
  const paths = nodePaths(home)
  const { backend, sandbox } = await openSandbox()
  return {
    identity: await readIdentity(paths),
    running: isStoreInUse(paths),
    sandbox: { backend, problem: await sandbox.check() },
    lends: await readLends(paths),
    toolchainsFound: (await findToolchains()).map(({ name }) => name),
  }
}
