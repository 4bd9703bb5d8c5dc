import { randomUUID } from 'node:crypto'
import type { ContentChunk, SessionUpdate, ToolCallContent, ToolCallUpdate } from '@agentclientprotocol/sdk'
import type { Chunk } from '@paddock/contracts/protocol/live'
import type { FileDiff, ReportedEvent } from '@paddock/contracts/thread-events'
import { NO_MASK, type TextMask } from '../secrets/text-mask'
import { MAX_TEXT } from './fit-event'

export interface Call {
  tool: string
  input: unknown
  readOnly: boolean
  content: ToolCallContent[]
}

/** Turns what a harness says over ACP into a turn's live chunks and stored events. */
export interface Transcript {
  take: (update: SessionUpdate) => void
  /** Merges what is newly known of a call, announcing it if it is new. */
  noteCall: (update: ToolCallUpdate) => Call
  /** The text that is being written now, from its start. */
  draft: () => Chunk[]
  /** Stores that text, so that whatever is stored next comes after it. */
  finishText: () => void
  /** Stores what is left, and gives each unfinished call a result. Nothing is taken after this. */
  close: () => void
}

interface Passage {
  kind: Chunk['kind']
  messageId: ContentChunk['messageId']
  text: string
}

export function diffsIn(content: ToolCallContent[]): FileDiff[] | undefined {
  const diffs = content.flatMap((item) =>
    item.type === 'diff' ? [{ path: item.path, oldText: item.oldText ?? null, newText: item.newText }] : [],
  )
  return diffs.length > 0 ? diffs : undefined
}

function textIn(content: ToolCallContent[]): string {
  return content
    .flatMap((item) => (item.type === 'content' ? [item.content] : []))
    .map((block) => (block.type === 'text' ? block.text : `[${block.type}]`))
    .join('\n')
}

export function createTranscript(
  ids: Pick<Chunk, 'turnId' | 'threadId'>,
  out: { write: (event: ReportedEvent) => void; chunk: (chunk: Chunk) => void },
  mask: () => TextMask = () => NO_MASK,
): Transcript {
  const calls = new Map<string, Call>()
  let open: (Chunk & { messageId: ContentChunk['messageId'] }) | null = null
  /** The end of the text so far, while it may be the start of a secret. */
  let held: Passage | null = null
  let closed = false

  function storeOpen(): void {
    if (!open) return
    const { kind, part, text } = open
    open = null
    out.write({ type: kind === 'thinking' ? 'thinking' : 'assistant_message', part, text })
  }

  function show({ kind, messageId, text: whole }: Passage): void {
    for (let start = 0; start < whole.length; start += MAX_TEXT) {
      const text = whole.slice(start, start + MAX_TEXT)
      if (
        open &&
        (open.kind !== kind || open.messageId !== messageId || open.text.length + text.length > MAX_TEXT)
      )
        storeOpen()
      open ??= { ...ids, part: randomUUID(), kind, messageId, offset: 0, text: '' }
      out.chunk({ ...ids, part: open.part, kind, offset: open.text.length, text })
      open.text += text
    }
  }

  function finishText(): void {
    if (held) show({ ...held, text: mask().text(held.text) })
    held = null
    storeOpen()
  }

  function addText(kind: Chunk['kind'], { content, messageId }: ContentChunk): void {
    if (content.type !== 'text') return
    if (held && (held.kind !== kind || held.messageId !== messageId)) finishText()
    const split = mask().split((held?.text ?? '') + content.text)
    held = split.held ? { kind, messageId, text: split.held } : null
    show({ kind, messageId, text: split.shown })
  }

  function finishCall(id: string, { tool, content }: Call, ok: boolean, output: string): void {
    calls.delete(id)
    finishText()
    out.write({ type: 'tool_result', id, tool, ok, output, diffs: ok ? diffsIn(content) : undefined })
  }

  function noteCall(update: ToolCallUpdate): Call {
    const { toolCallId: id, name, title, kind, rawInput, content, status } = update
    const known = calls.get(id)
    const call: Call = {
      tool: name ?? known?.tool ?? kind ?? 'tool',
      input: rawInput ?? known?.input ?? {},
      readOnly: kind ? kind === 'read' || kind === 'search' : (known?.readOnly ?? false),
      content: content ?? known?.content ?? [],
    }
    if (closed) return call
    calls.set(id, call)
    if (!known) {
      finishText()
      out.write({ type: 'tool_call', id, tool: call.tool, title: title ?? call.tool, input: call.input })
    }
    if (status === 'completed' || status === 'failed')
      finishCall(id, call, status === 'completed', textIn(call.content))
    return call
  }

  return {
    noteCall,
    finishText,
    take(update) {
      if (closed) return
      switch (update.sessionUpdate) {
        case 'agent_message_chunk':
          return addText('assistant', update)
        case 'agent_thought_chunk':
          return addText('thinking', update)
        case 'tool_call':
        case 'tool_call_update':
          return void noteCall(update)
        case 'notice': {
          finishText()
          const text = [update.title, update.description].filter(Boolean).join(': ')
          return out.write({ type: 'notice', level: update.severity === 'info' ? 'info' : 'warning', text })
        }
        default:
      }
    },
    draft: () => (open ? [{ ...ids, part: open.part, kind: open.kind, offset: 0, text: open.text }] : []),
    close() {
      closed = true
      finishText()
      for (const [id, call] of calls) finishCall(id, call, false, 'The turn ended before this call did.')
    },
  }
}
