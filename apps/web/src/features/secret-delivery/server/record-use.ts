import type { SecretUse } from '@paddock/contracts/protocol/node-events'
import { peopleOf } from '@/features/teams/server'
import { audit } from '@/platform/audit'
import type { Transaction } from '@/platform/scope'

/** A node's word that its proxy sent a secret to a host, with whose turn it was. */
export async function recordSecretUse(
  tx: Transaction,
  agent: { id: string; name: string },
  { name, host, requests, turnId }: SecretUse,
  at: Date,
): Promise<void> {
  const turn = turnId ? await tx.db.turn.findUnique({ where: { id: turnId, agentId: agent.id } }) : null
  const member = turn ? (await peopleOf(tx))(turn.authorId).email : undefined
  await audit(tx, 'secret.use', name, { agent: agent.name, host, requests, member, usedAt: at.toISOString() })
  await tx.db.secret.updateMany({
    where: { name, agents: { some: { agentId: agent.id } } },
    data: { lastUsedAt: at },
  })
}
