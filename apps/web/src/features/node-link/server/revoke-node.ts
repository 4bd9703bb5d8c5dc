import { nameSchema } from '@paddock/contracts/names'
import { z } from 'zod'
import { findNode, signalNode } from '@/features/nodes/server'
import { STRANDED, endTurn } from '@/features/turns/server'
import { announce } from '@/platform/announce'
import { audit } from '@/platform/audit'
import type { Scope } from '@/platform/scope'
import { procedure, router } from '@/platform/trpc'

/** Forgets a node's credential and cuts its link. Its agents and their threads stay, without a node. */
async function revokeNode(scope: Scope, name: string): Promise<void> {
  await scope.transact(async (tx) => {
    const { id } = await findNode(tx, name)
    // First, so that it waits for any message that is being sent to this node, which the list below then has.
    await tx.db.node.delete({ where: { id } })
    const open = await tx.db.turn.findMany({ where: STRANDED, orderBy: { seq: 'asc' } })
    for (const turn of open)
      await endTurn(tx, turn, { status: 'interrupted', reason: `Node ${name} was revoked.` })
    await audit(tx, 'node.revoke', name)
    signalNode(tx, id, 'revoked')
    tx.afterCommit(() => tx.relay.drop(id))
    announce(tx, 'nodes', 'agents', 'providers')
  })
}

/** Served under `nodes`. It lives here because it ends turns, which the nodes feature lies below. */
export const revokeNodeRouter = router({
  revoke: procedure('node.manage')
    .input(z.object({ name: nameSchema }))
    .mutation(({ ctx, input }) => revokeNode(ctx.scope, input.name)),
})
