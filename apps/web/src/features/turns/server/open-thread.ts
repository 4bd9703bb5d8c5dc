import { PaddockError } from '@paddock/contracts/errors'
import { storableText } from '@paddock/contracts/storable'
import type { Thread } from '@paddock/db/client'
import type { Transaction } from '@/platform/scope'

const TITLE_LENGTH = 100

interface Wanted {
  id?: string
  agentId: string
  name: string
  ownerId: string
  firstMessage: string
}

/** Finds a member's thread on an agent by name, or makes it, and takes its lock either way. */
export async function openThread(tx: Transaction, wanted: Wanted): Promise<Thread> {
  const { firstMessage, ...row } = wanted
  const lock = async (): Promise<Thread | undefined> => {
    const where = { agentId: row.agentId, name: row.name, ownerId: row.ownerId }
    return (await tx.db.thread.updateManyAndReturn({ where, data: { updatedAt: new Date() } }))[0]
  }
  const existing = await lock()
  if (existing) return existing

  const title = storableText(firstMessage.trim().slice(0, TITLE_LENGTH).replaceAll(/\s+/g, ' '))
  // Of two first messages at once, one makes the thread and the other waits here, then finds it.
  await tx.db.thread.createMany({ data: { ...row, teamId: tx.teamId, title }, skipDuplicates: true })
  return openThread(tx, wanted)
}

/** Takes the lock of a thread that was there a moment ago. */
export async function reopenThread(tx: Transaction, id: string): Promise<Thread> {
  const [thread] = await tx.db.thread.updateManyAndReturn({ where: { id }, data: { updatedAt: new Date() } })
  if (thread) return thread
  throw new PaddockError('not_found', 'The thread has just been deleted. Send the message to a new one.')
}
