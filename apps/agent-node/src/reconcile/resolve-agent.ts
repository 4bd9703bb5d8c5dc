import { type AgentSpec, agentSpecSchema } from '@paddock/contracts/agent-spec'
import { ProblemError } from '@paddock/contracts/errors'
import type { Lends } from '@paddock/contracts/lends'
import type { DesiredAgent } from '@paddock/contracts/protocol/desired-state'
import { VERSION } from '@paddock/contracts/version'
import type { HarnessEntry } from '@paddock/plugin-kit/harness'
import { readLends } from '../lending/lends-file'
import { type Withheld, narrowLends } from '../lending/narrow-lends'
import { readIdentity } from '../link/identity'
import type { NodePaths } from '../paths'
import { harnesses } from '../plugins'
import { type AgentPlan, planAgent } from '../sandbox/plan-agent'
import { requireSecrets } from '../secrets/bindings'

/** What the server wants of an agent, held against what this machine lends. */
export interface ResolvedAgent {
  desired: DesiredAgent
  spec: AgentSpec
  harness: HarnessEntry
  /** With only the folders that the agent's owner may use. */
  lends: Lends
  withheld?: Withheld
  plan: AgentPlan
  /** When the machine was looked at, on the process's own clock. Of two views, the later is the true one. */
  seenAt: number
}

function tooOld(what: string): ProblemError {
  return new ProblemError({
    code: 'node_too_old',
    cause: `This node (version ${VERSION}) does not understand ${what}, and will not run the agent without it.`,
    cure: 'Install the node again from the server, or take that out of the spec.',
  })
}

/** Reads the lends and the paths afresh each time, since either may have changed since the last. */
export async function resolveAgent(paths: NodePaths, desired: DesiredAgent): Promise<ResolvedAgent> {
  const parsed = agentSpecSchema.safeParse(desired.spec)
  if (!parsed.success) {
    const keys = parsed.error.issues.flatMap((issue) =>
      issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...issue.path, key]) : [issue.path],
    )
    throw tooOld(keys.map((path) => path.join('.')).join(', '))
  }
  const spec = parsed.data
  const harness = harnesses.find(({ manifest }) => manifest.name === spec.harness)
  if (!harness) throw tooOld(`the ${spec.harness} harness`)

  const { id: agentId, gitIdentity, secrets } = desired
  requireSecrets(spec, secrets)

  const seenAt = performance.now()
  const lent = await readLends(paths)
  const lends = narrowLends(lent, desired.folders)
  const withheld = desired.folders && {
    folders: lent.folders.filter((folder) => !lends.folders.includes(folder)),
    node: (await readIdentity(paths))?.name ?? 'NODE',
    // Commits carry the owner's address, unless the spec gives another.
    email: spec.git.email ? 'EMAIL' : gitIdentity.email,
  }
  const plan = await planAgent({ agentId, spec, gitIdentity, lends, withheld, secrets, paths })
  return { desired, spec, harness, lends, withheld, plan, seenAt }
}
