import type { TurnOrigin } from '@paddock/contracts/protocol/commands'
import { appendEvents, lockThread } from '@/features/threads/server'
import type { NodeActor } from '@/platform/authz/actors'
import type { Transaction } from '@/platform/scope'
import { openThread } from './open-thread'
import { isOwnOrigin } from './origin-proof'

/**
 * A node took a turn that this database never gave it, so the database has gone back in time. Puts the
 * message back from the node's copy, so that the events which follow have a turn to belong to.
 */
export async function restoreTurn(
  tx: Transaction<NodeActor>,
  id: string,
  origin: TurnOrigin,
  at: Date,
): Promise<void> {
  const { agentId, threadId, text, author, attachments, model } = origin
  const nodeId = tx.actor.id
  if (!isOwnOrigin(tx, id, origin) || (await tx.db.agent.count({ where: { id: agentId, nodeId } })) === 0)
    return

  if ((await tx.db.deletedThread.count({ where: { id: threadId } })) > 0) return
  await lockThread(tx, threadId)
  if ((await tx.db.turn.count({ where: { id } })) > 0) {
    await tx.db.turn.updateMany({ where: { id, state: 'queued' }, data: { state: 'sent', nodeId, model } })
    return
  }
  if ((await tx.db.thread.count({ where: { id: threadId } })) === 0) {
    const taken =
      (await tx.db.thread.count({ where: { agentId, name: origin.threadName, ownerId: author.id } })) > 0
    const name = taken ? `${origin.threadName.slice(0, 80)} (${threadId})` : origin.threadName
    await openThread(tx, { id: threadId, agentId, name, ownerId: author.id, firstMessage: text })
  }
  const seq = await appendEvents(
    tx,
    { id, threadId },
    [{ type: 'user_message', text, author, attachments }],
    at,
  )
  await tx.db.turn.createMany({
    data: {
      id,
      teamId: tx.teamId,
      threadId,
      agentId,
      nodeId,
      authorId: author.id,
      requestId: id,
      seq,
      model,
      state: 'sent',
    },
  })
}
