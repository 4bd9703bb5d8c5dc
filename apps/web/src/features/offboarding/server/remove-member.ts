import { PaddockError } from '@paddock/contracts/errors'
import { CAPABILITIES } from '@paddock/contracts/protocol/capabilities'
import { refreshAgents } from '@/features/agents/server'
import { revokeNode } from '@/features/node-link/server'
import { nodeCan, sendCommand } from '@/features/nodes/server'
import { type Teammate, adminsOf, releaseRole } from '@/features/teams/server'
import { endTurns } from '@/features/turns/server'
import { announce } from '@/platform/announce'
import { audit } from '@/platform/audit'
import type { MemberActor } from '@/platform/authz/actors'
import type { MemberScope } from '@/platform/authz/authorize'
import { withRights } from '@/platform/authz/grants'
import type { Transaction } from '@/platform/scope'

/** What became of a member's things, by name. */
export interface Handover {
  /** The email of the admin who has them now. */
  to: string
  agents: string[]
  providers: string[]
  secrets: string[]
  /** Secrets that they had never shared. The values are erased, and the names stay for the specs that use them. */
  erasedSecrets: string[]
  revokedNodes: string[]
}

type Tx = Transaction<MemberActor>

/** The most that `[run] sleep_after` can be. */
const LONGEST_AWAKE_MS = 7 * 86_400_000

const namesOf = (things: { name: string }[]): string[] => things.map(({ name }) => name).toSorted()

/** Ends all of a member's access in one transaction, and hands what they owned to an admin. */
export function removeMember(
  scope: MemberScope,
  email: string,
  heirEmail: string | undefined,
): Promise<Handover> {
  return scope.transact(async (tx) => {
    const { userId } = await releaseRole(tx, email, null)
    const heir = await chooseHeir(tx, userId, heirEmail)
    const owned = { ownerId: userId }
    const handOver = { where: owned, data: { ownerId: heir.id }, select: { id: true, name: true } }

    await endTurns(
      tx,
      { authorId: userId },
      { status: 'stopped', reason: 'Its sender is no longer in the team.' },
    )
    const nodes = await tx.db.node.findMany({ where: owned })
    for (const node of nodes) await revokeNode(tx, node)
    await closeSandboxes(tx, userId)

    const erased = await tx.db.secret.updateManyAndReturn({
      ...handOver,
      where: { ...owned, grants: { isEmpty: true } },
      data: { ownerId: heir.id, sealedValue: null },
    })
    const secrets = await tx.db.secret.updateManyAndReturn(handOver)
    const providers = await tx.db.provider.updateManyAndReturn(handOver)
    const agents = await tx.db.agent.updateManyAndReturn(handOver)
    await withdrawShares(tx, userId)
    await refreshAgents(tx, { ownerId: heir.id })
    // Their API tokens go with the row, and their sign-ins in this team stop working without it.
    await tx.db.member.update({
      where: { teamId_userId: { teamId: tx.teamId, userId } },
      data: { user: { update: { sessions: { deleteMany: { teamId: tx.teamId } } } } },
    })
    await tx.db.member.deleteMany({ where: { userId } })

    const handover = {
      to: heir.email,
      agents: namesOf(agents),
      providers: namesOf(providers),
      secrets: namesOf(secrets),
      erasedSecrets: namesOf(erased),
      revokedNodes: namesOf(nodes),
    }
    await audit(tx, userId === tx.actor.id ? 'member.leave' : 'member.remove', email, handover)
    announce(tx, 'nodes', 'providers', 'secrets', 'tokens', 'threads', 'approvals', 'budgets')
    return handover
  })
}

/** The admin named, or else the one who is removing them, or else the first owner. */
async function chooseHeir(tx: Tx, leaverId: string, email: string | undefined): Promise<Teammate> {
  const admins = (await adminsOf(tx)).filter(({ id }) => id !== leaverId)
  const heir = email
    ? admins.find((admin) => admin.email === email)
    : (admins.find(({ id }) => id === tx.actor.id) ?? admins[0])
  if (heir) return heir
  throw new PaddockError(
    'invalid',
    `Their things can go to an owner or admin who stays: ${admins.map((admin) => admin.email).join(', ')}.`,
  )
}

/** What they left running in the background, on other people's nodes, ends too. */
async function closeSandboxes(tx: Tx, userId: string): Promise<void> {
  const threads = await tx.db.thread.findMany({
    where: { ownerId: userId, updatedAt: { gt: new Date(Date.now() - LONGEST_AWAKE_MS) } },
    select: { id: true, agent: { select: { node: { select: { id: true, hello: true } } } } },
  })
  for (const {
    id: threadId,
    agent: { node },
  } of threads) {
    if (node && nodeCan(node, CAPABILITIES.endThread))
      await sendCommand(tx, node.id, { type: 'sleep_thread', threadId, why: 'its owner left the team' })
  }
}

/** So that someone who is invited again starts with nothing. */
async function withdrawShares({ db }: Tx, userId: string): Promise<void> {
  const where = { grants: { has: `view:${userId}` } }
  const without = (grants: string[]): { grants: string[] } => ({ grants: withRights(grants, userId, []) })
  for (const { id, grants } of await db.agent.findMany({ where }))
    await db.agent.updateMany({ where: { id }, data: without(grants) })
  for (const { id, grants } of await db.node.findMany({ where }))
    await db.node.updateMany({ where: { id }, data: without(grants) })
  for (const { id, grants } of await db.provider.findMany({ where }))
    await db.provider.updateMany({ where: { id }, data: without(grants) })
  for (const { id, grants } of await db.secret.findMany({ where }))
    await db.secret.updateMany({ where: { id }, data: without(grants) })
  for (const { nodeId, path, grants } of await db.sharedFolder.findMany({ where }))
    await db.sharedFolder.updateMany({ where: { nodeId, path }, data: without(grants) })
}
