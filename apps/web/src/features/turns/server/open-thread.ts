import { storableText } from '@paddock/contracts/storable'
import type { Prisma, Thread } from '@paddock/db/client'
import type { Transaction } from '@/platform/scope'

const TITLE_LENGTH = 100

interface Wanted {
  id?: string
  agentId: string
  name: string
  ownerId: string
  firstMessage: string
}

export async function lockThreadWhere(
  tx: Transaction,
  where: Prisma.ThreadWhereInput,
): Promise<Thread | undefined> {
  return (await tx.db.thread.updateManyAndReturn({ where, data: { updatedAt: new Date() } }))[0]
}

/** Finds a member's thread on an agent by name, or makes it, and takes its lock either way. */
export async function openThread(tx: Transaction, wanted: Wanted): Promise<Thread> {
  const { firstMessage, ...row } = wanted
  const existing = await lockThreadWhere(tx, { agentId: row.agentId, name: row.name, ownerId: row.ownerId })
  if (existing) return existing

  const title = storableText(firstMessage.trim().slice(0, TITLE_LENGTH).replaceAll(/\s+/g, ' '))
  // Of two first messages at once, one makes the thread and the other waits here, then finds it.
  await tx.db.thread.createMany({ data: { ...row, teamId: tx.teamId, title }, skipDuplicates: true })
  return openThread(tx, wanted)
}
