import type { Wanted } from '@paddock/db/client'
import { bumpGeneration } from '@/features/nodes/server'
import { announce } from '@/platform/announce'
import { audit } from '@/platform/audit'
import type { MemberScope } from '@/platform/authz/authorize'
import { findAgent } from './find-agent'

/** Starting an agent that is meant to be running already makes its node try it again. */
export async function setWanted(scope: MemberScope, name: string, wanted: Wanted): Promise<void> {
  await scope.transact(async (tx) => {
    const { id, nodeId } = await findAgent(tx, name, wanted === 'stopped' ? 'stop' : 'configure')
    await tx.db.agent.update({ where: { id }, data: { wanted, revision: { increment: 1 } } })
    await bumpGeneration(tx, nodeId)
    await audit(tx, wanted === 'running' ? 'agent.start' : 'agent.stop', name)
    announce(tx, 'agents')
  })
}
