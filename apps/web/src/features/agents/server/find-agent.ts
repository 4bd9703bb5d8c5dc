import type { AgentSpec } from '@paddock/contracts/agent-spec'
import { agentSpecSchema } from '@paddock/contracts/agent-spec'
import { PaddockError } from '@paddock/contracts/errors'
import type { Agent, Node, Provider } from '@paddock/db/client'
import type { Scope } from '@/platform/scope'

export type PlacedAgent = Agent & { node: Node | null; provider: Provider }

export const WITH_PLACEMENT = { node: true, provider: true } as const

export async function findAgent({ db }: Scope, name: string): Promise<PlacedAgent> {
  const agent = await db.agent.findFirst({ where: { name }, include: WITH_PLACEMENT })
  if (agent) return agent
  throw new PaddockError(
    'not_found',
    `There is no agent named "${name}". \`paddock agent list\` shows the ones there are.`,
  )
}

/** Parsed again, so that a spec stored by an earlier release gains the defaults of keys added since. */
export function specOf(agent: Pick<Agent, 'spec'>): AgentSpec {
  return agentSpecSchema.parse(agent.spec)
}

export function nodeOf({ name, node }: PlacedAgent): Node {
  if (node) return node
  throw new PaddockError(
    'conflict',
    `The node of agent ${name} was revoked. Apply its spec again with another node.`,
  )
}
