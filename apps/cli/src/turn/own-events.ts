import type { ThreadEvent } from '@paddock/contracts/thread-events'

/** One turn's events, up to its end, with no text twice. */
export async function* ownEvents(
  events: AsyncIterable<ThreadEvent>,
  turn: string,
): AsyncGenerator<ThreadEvent> {
  const lengths = new Map<string, number>()
  for await (const event of events) {
    if (event.turn !== turn) continue
    if ('offset' in event) {
      const offset = lengths.get(event.part) ?? 0
      const text = event.text.slice(offset - event.offset)
      lengths.set(event.part, offset + text.length)
      if (text) yield { ...event, offset, text }
    } else {
      yield event
      if (event.type === 'turn_end') return
    }
  }
}
