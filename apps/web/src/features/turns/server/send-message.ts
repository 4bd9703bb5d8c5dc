import { randomUUID } from 'node:crypto'
import { PaddockError, describeProblem } from '@paddock/contracts/errors'
import { LIMITS, byteLength, formatBytes } from '@paddock/contracts/limits'
import { idSchema, labelSchema, nameSchema } from '@paddock/contracts/names'
import { storableText } from '@paddock/contracts/storable'
import type { EventBody } from '@paddock/contracts/thread-events'
import { isUniqueViolation } from '@paddock/db/errors'
import { z } from 'zod'
import { type PlacedAgent, agentStatus, blockOn, findAgent, nodeOf } from '@/features/agents/server'
import {
  OPEN_STATES,
  appendEvents,
  chooseModel,
  claimAttachments,
  modelChoiceSchema,
} from '@/features/threads/server'
import { announce } from '@/platform/announce'
import type { MemberScope } from '@/platform/authz/authorize'
import { chooseThread } from './choose-thread'
import { type UserMessage, orderStart } from './dispatch-turn'

export const messageSchema = z.object({
  agent: nameSchema,
  /** The sender's thread of this name, or else a shared one, or else a new private one. Left out: a new thread. */
  thread: labelSchema.optional(),
  /** In place of `thread`, for one that exists. */
  threadId: idSchema.optional(),
  text: z.string(),
  /** Sets these for the thread, from this message on. */
  ...modelChoiceSchema.shape,
  /** Ids from `POST /api/attachments`. */
  attachments: z
    .array(idSchema)
    .max(
      LIMITS.attachmentsPerMessage,
      `A message may have at most ${LIMITS.attachmentsPerMessage} attachments.`,
    )
    .default([]),
  /** Made by the sender. Sending again with the same id is safe: it returns the first receipt. */
  requestId: idSchema.default(randomUUID),
})
type Message = z.infer<typeof messageSchema>

export interface Receipt {
  threadId: string
  thread: string
  turn: string
  /** The number of the `user_message` event. */
  seq: number
  /** Earlier messages in the thread that have to finish first. */
  ahead: number
}

/** The one way in for every message. Once this returns, the message is stored and will get its `turn_end`. */
export async function sendMessage(
  scope: MemberScope,
  message: Message,
  { ownThreadOnly = false } = {},
): Promise<Receipt> {
  if (byteLength(message.text) > LIMITS.messageBytes) {
    throw new PaddockError(
      'too_large',
      `A message may be at most ${formatBytes(LIMITS.messageBytes)}. Attach it as a file.`,
    )
  }
  if (!message.text.trim() && message.attachments.length === 0)
    throw new PaddockError('invalid', 'The message is empty.')
  try {
    return await store(scope, message, ownThreadOnly)
  } catch (error) {
    // A repeat can be refused for many reasons (its attachments are spent, say), and none of them applies to it.
    const earlier =
      (isUniqueViolation(error) || error instanceof PaddockError) && (await findReceipt(scope, message))
    if (earlier) return earlier
    throw error
  }
}

async function store(scope: MemberScope, message: Message, ownThreadOnly: boolean): Promise<Receipt> {
  const agent = await findAgent(scope, message.agent, 'talk')
  const nodeId = nodeOf(agent).id
  const block = blockOn(scope.plugins, agent)
  if (block) throw new PaddockError('conflict', describeProblem(block))
  if (agent.wanted === 'stopped') {
    throw new PaddockError(
      'conflict',
      `Agent ${agent.name} is stopped. Start it with \`paddock agent start ${agent.name}\`.`,
    )
  }
  const author = { id: scope.actor.id, name: scope.actor.name }
  const text = storableText(message.text)

  return scope.transact(async (tx) => {
    const chosen = await chooseThread(tx, agent, { ...message, text, ownThreadOnly })
    const thread = { ...chosen, ...(await chooseModel(tx, agent, chosen, message)) }
    const ahead = await tx.db.turn.count({ where: { threadId: thread.id, state: { in: OPEN_STATES } } })
    if (ahead >= LIMITS.queuedTurnsPerThread) {
      throw new PaddockError(
        'rate_limited',
        `${ahead} messages are waiting in this thread already. Let some finish first.`,
      )
    }
    const attachments = await claimAttachments(tx, message.attachments, author.id, thread.id)
    const body: UserMessage = { type: 'user_message', text, author, attachments }
    const turn = { id: randomUUID(), threadId: thread.id }
    const seq = await appendEvents(tx, turn, [body, ...waitingNotice(scope, agent)])
    await tx.db.turn.createMany({
      data: {
        ...turn,
        teamId: tx.teamId,
        agentId: agent.id,
        authorId: author.id,
        requestId: message.requestId,
        seq,
        ...(ahead === 0 ? { state: 'sent', nodeId, model: thread.model } : { state: 'queued' }),
      },
    })
    if (ahead === 0) await orderStart(tx, { turnId: turn.id, nodeId, thread }, body)
    announce(tx, 'threads.list', 'threads.get')
    return { threadId: thread.id, thread: thread.name, turn: turn.id, seq, ahead }
  })
}

function waitingNotice({ plugins }: MemberScope, agent: PlacedAgent): EventBody[] {
  const { status, problem } = agentStatus(plugins, agent)
  if (status !== 'offline' || !problem) return []
  return [
    {
      type: 'notice',
      level: 'warning',
      text: `This message is saved, and waits for its node. ${describeProblem(problem)}`,
    },
  ]
}

async function findReceipt({ db, actor }: MemberScope, { requestId }: Message): Promise<Receipt | null> {
  const turn = await db.turn.findFirst({
    where: { authorId: actor.id, requestId },
    include: { thread: true },
  })
  if (!turn) return null
  const { id, threadId, thread, seq } = turn
  const ahead = await db.turn.count({ where: { threadId, seq: { lt: seq }, state: { in: OPEN_STATES } } })
  return { threadId, thread: thread.name, turn: id, seq, ahead }
}
