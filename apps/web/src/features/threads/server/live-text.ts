import type { Chunk } from '@paddock/contracts/protocol/live'
import type { LiveEvent, StoredEvent } from '@paddock/contracts/thread-events'

const MAX_HELD = 1000
const MAX_REMEMBERED = 1000

/** Turns chunks that may be lost, repeated or early into gapless text for one reader. */
export interface LiveText {
  /** What of these, and of chunks held earlier, comes next. */
  accept: (chunks: Chunk[]) => LiveEvent[]
  /** Whatever of a finished text this reader has not had as chunks. */
  finish: (event: StoredEvent) => LiveEvent[]
  /** True while chunks wait for text that never arrived. */
  hasGap: () => boolean
}

export function createLiveText(): LiveText {
  const shown = new Map<string, number>()
  /** Parts and turns that have ended, whose late chunks are to be dropped. */
  const over = new Set<string>()
  let held: Chunk[] = []
  const isOpen = ({ part, turnId }: Chunk): boolean => !over.has(part) && !over.has(turnId)

  function unseen({ turnId, part, kind, offset, text }: Omit<Chunk, 'threadId'>): LiveEvent[] {
    const from = shown.get(part) ?? 0
    if (offset + text.length <= from) return []
    shown.set(part, offset + text.length)
    const at = new Date().toISOString()
    return [{ type: `${kind}_chunk`, at, turn: turnId, part, offset: from, text: text.slice(from - offset) }]
  }

  function close(id: string): void {
    over.add(id)
    shown.delete(id)
    held = held.filter(isOpen)
    const [oldest = ''] = over
    if (over.size > MAX_REMEMBERED) over.delete(oldest)
  }

  return {
    accept(chunks) {
      const events: LiveEvent[] = []
      const waiting = [...held, ...chunks.filter(isOpen)].toSorted((a, b) => a.offset - b.offset)
      held = []
      for (const chunk of waiting) {
        if (chunk.offset <= (shown.get(chunk.part) ?? 0)) events.push(...unseen(chunk))
        else if (held.length < MAX_HELD) held.push(chunk)
      }
      return events
    },
    finish(event) {
      if (event.type === 'turn_end') close(event.turn)
      if (event.type !== 'assistant_message' && event.type !== 'thinking') return []
      const kind = event.type === 'thinking' ? 'thinking' : 'assistant'
      const rest = unseen({ turnId: event.turn, part: event.part, kind, offset: 0, text: event.text })
      close(event.part)
      return rest
    },
    hasGap: () => held.length > 0,
  }
}
