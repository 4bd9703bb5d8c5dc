import { randomUUID } from 'node:crypto'
import { type Said, hasImages } from '../history/entry'
import { toPrompt } from '../history/to-prompt'
import { callModel } from '../model/call-model'
import { ModelFailure } from '../model/failure'
import type { Reply } from '../model/read-reply'
import type { ModelCall, ReplyPart } from '../model/wire'
import type { Session } from '../session'
import type { Tool } from '../tools/tool'
import { compact, isNearlyFull } from './compact'
import { textChunk } from './updates'

const MAX_REPAIRS = 3

/** What stays the same through a turn. */
interface Prefix {
  system: string
  tools: Tool[]
}

/** Gets the model's next reply and records it, first making the context acceptable if it is not. */
export async function takeStep(session: Session, prefix: Prefix, signal: AbortSignal): Promise<Reply> {
  if (isNearlyFull(session)) await compact(session, signal)
  for (let repairs = 0; ; repairs++) {
    try {
      return await streamReply(session, prefix, signal)
    } catch (error) {
      const mayRepair = error instanceof ModelFailure && repairs < MAX_REPAIRS
      if (!mayRepair || !(await repair(session, error, signal))) throw error
    }
  }
}

async function repair(session: Session, failure: ModelFailure, signal: AbortSignal): Promise<boolean> {
  if (failure.cure === 'compact') return compact(session, signal)
  if (failure.cure !== 'drop-images' || !session.history.context().some(hasImages)) return false
  session.history.append({ type: 'images-dropped' })
  await session.notice('warning', 'The model refused an image, so it goes on without images', failure.message)
  return true
}

async function streamReply(session: Session, { system, tools }: Prefix, signal: AbortSignal): Promise<Reply> {
  const { history } = session
  const call: ModelCall = {
    prompt: [{ role: 'system', content: system }, ...toPrompt(history.context())],
    tools: tools.map(({ name, description, inputSchema }) => ({
      type: 'function',
      name,
      description,
      inputSchema,
    })),
  }

  let shown = { messageId: '', text: '' }
  try {
    const reply = await callModel(session, call, signal, (chunk) => {
      const { type, messageId, text } = chunk
      if (type === 'text')
        shown = { messageId, text: messageId === shown.messageId ? shown.text + text : text }
      return session.update(textChunk(chunk))
    })
    const content = withUniqueIds(reply.content, history.context())
    // Providers refuse a reply that is empty, or only reasoning, when it comes back to them.
    if (content.some((part) => part.type !== 'reasoning')) {
      history.append({ type: 'reply', content, tokens: reply.tokens })
    }
    return { ...reply, content }
  } catch (error) {
    // The user has read this much, and the next message may well be about it.
    if (signal.aborted && shown.text.trim()) {
      history.append({
        type: 'reply',
        content: [{ type: 'text', text: shown.text.toWellFormed() }],
        tokens: 0,
      })
    }
    throw error
  }
}

/** Results are matched to calls by id, so an id that the model has used before is replaced. */
function withUniqueIds(content: ReplyPart[], context: Said[]): ReplyPart[] {
  const used = new Set(context.map((said) => (said.type === 'result' ? said.callId : '')))
  return content.map((part) => {
    if (part.type !== 'tool-call') return part
    const toolCallId = used.has(part.toolCallId) ? randomUUID() : part.toolCallId
    used.add(toolCallId)
    return { ...part, toolCallId }
  })
}
