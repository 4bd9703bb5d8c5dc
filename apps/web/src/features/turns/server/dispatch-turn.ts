import type { EventBody } from '@paddock/contracts/thread-events'
import type { Thread } from '@paddock/db/client'
import { sendCommand } from '@/features/nodes/server'
import { OPEN_STATES } from '@/features/threads/server'
import { fromJson } from '@/platform/db/json'
import type { Transaction } from '@/platform/scope'
import { signOrigin } from './origin-proof'

export type UserMessage = Extract<EventBody, { type: 'user_message' }>

export async function orderStart(
  tx: Transaction,
  {
    turnId,
    nodeId,
    thread,
  }: { turnId: string; nodeId: string; thread: Pick<Thread, 'id' | 'name' | 'agentId' | 'model' | 'effort'> },
  { text, author, attachments }: UserMessage,
): Promise<void> {
  const origin = {
    agentId: thread.agentId,
    threadId: thread.id,
    threadName: thread.name,
    text,
    author,
    attachments,
    model: thread.model ?? undefined,
    effort: thread.effort ?? undefined,
  }
  await sendCommand(tx, nodeId, { type: 'start_turn', turnId, origin: signOrigin(tx, turnId, origin) })
}

/** Hands a thread's oldest waiting message to its node, unless a turn is under way. Needs the thread's lock. */
export async function dispatchNext(tx: Transaction, threadId: string): Promise<void> {
  const open = await tx.db.turn.findMany({
    where: { threadId, state: { in: OPEN_STATES } },
    orderBy: { seq: 'asc' },
    include: { thread: true, agent: { select: { nodeId: true } } },
  })
  const [next] = open
  const nodeId = next?.agent.nodeId
  if (!next || !nodeId || open.some(({ state }) => state !== 'queued')) return

  const { body } = await tx.db.threadEvent.findFirstOrThrow({ where: { threadId, seq: next.seq } })
  await tx.db.turn.updateMany({
    where: { id: next.id },
    data: { state: 'sent', nodeId, model: next.thread.model },
  })
  await orderStart(tx, { turnId: next.id, nodeId, thread: next.thread }, fromJson<UserMessage>(body))
}
