import type { LiveEvent, StoredEvent, ThreadEvent } from '@paddock/contracts/thread-events'

/** A text that is still being written. */
export interface Draft {
  type: 'assistant_message' | 'thinking'
  turn: string
  part: string
  text: string
}

/** An unbroken stretch of a thread that reaches to its end. */
export interface Transcript {
  events: StoredEvent[]
  drafts: Draft[]
}

function finishes(event: StoredEvent, { turn, part }: { turn: string; part: string }): boolean {
  return event.type === 'turn_end' ? event.turn === turn : 'part' in event && event.part === part
}

function withChunk({ events, drafts }: Transcript, chunk: LiveEvent): Draft[] {
  const { turn, part, offset, text } = chunk
  const draft = drafts.find((other) => other.part === part)
  if (!draft) {
    if (events.some((event) => finishes(event, chunk))) return drafts
    return [
      ...drafts,
      { type: chunk.type === 'thinking_chunk' ? 'thinking' : 'assistant_message', turn, part, text },
    ]
  }
  const written = draft.text.slice(0, offset) + text + draft.text.slice(offset + text.length)
  return drafts.map((other) => (other === draft ? { ...draft, text: written } : other))
}

/** Safe to give the same events twice. `events` keeps its identity unless a stored event was added. */
export function withEvents(transcript: Transcript, batch: ThreadEvent[]): Transcript {
  let { events, drafts } = transcript
  for (const event of batch) {
    if (!('seq' in event)) {
      drafts = withChunk({ events, drafts }, event)
    } else if (event.seq > (events.at(-1)?.seq ?? 0)) {
      if (events === transcript.events) events = [...events]
      events.push(event)
      drafts = drafts.filter((draft) => !finishes(event, draft))
    }
  }
  return { events, drafts }
}

export function withEarlier({ events, drafts }: Transcript, page: StoredEvent[]): Transcript {
  const first = events[0]?.seq ?? Infinity
  return { events: [...page.filter(({ seq }) => seq < first), ...events], drafts }
}
