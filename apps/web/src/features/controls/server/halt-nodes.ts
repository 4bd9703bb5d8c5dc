import { Prisma } from '@paddock/db/client'
import { refreshAgents } from '@/features/agents/server'
import type { Halt } from '@/features/teams/server'
import { announce } from '@/platform/announce'
import { audit } from '@/platform/audit'
import { toJson } from '@/platform/db/json'
import type { Scope } from '@/platform/scope'

/** Puts an emergency stop on a member's nodes, which the member can lift. Nothing is lost if it was not needed. */
export function haltNodesOf(scope: Scope, ownerId: string, reason: string): Promise<void> {
  return scope.transact(async (tx) => {
    const halt: Halt = { by: tx.actor.name, byAdmin: false, at: new Date().toISOString(), reason }
    await refreshAgents(tx, { node: { ownerId } })
    const where = { ownerId, halt: { equals: Prisma.DbNull } }
    for (const { name } of await tx.db.node.updateManyAndReturn({ where, data: { halt: toJson(halt) } }))
      await audit(tx, 'node.halt', name, { reason })
    announce(tx, 'nodes')
  })
}
