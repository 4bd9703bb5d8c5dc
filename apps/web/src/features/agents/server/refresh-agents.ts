import type { Prisma } from '@paddock/db/client'
import { bumpGeneration } from '@/features/nodes/server'
import { announce } from '@/platform/announce'
import type { Transaction } from '@/platform/scope'

/** Call with any change, outside their specs, to what agents may do. Their nodes then look at them again. */
export async function refreshAgents(tx: Transaction, where: Prisma.AgentWhereInput): Promise<void> {
  const agents = await tx.db.agent.updateManyAndReturn({
    where,
    data: { revision: { increment: 1 } },
    select: { nodeId: true },
  })
  await bumpGeneration(tx, ...new Set(agents.map(({ nodeId }) => nodeId)))
  announce(tx, 'agents')
}
