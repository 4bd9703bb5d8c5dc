import type { StoredEvent, ThreadEvent } from '@paddock/contracts/thread-events'
import type { Server } from '../api/client'
import { failureOf } from '../api/failure'
import { note } from '../terminal/output'
import { describeMessage } from './describe-message'

const RECENT_MESSAGES = 10

/** How far a chat has read its thread, in which others may speak too. */
export interface Reading {
  agent: string
  seq: number
  /** Those that were shown as they ran. */
  ownTurns: Set<string>
}

/** Prints the last messages of the thread, if there is one by that name. */
export async function startReading(
  { api }: Server,
  agent: string,
  name: string | undefined,
): Promise<Reading> {
  const reading = { agent, seq: 0, ownTurns: new Set<string>() }
  if (name === undefined) return reading
  try {
    const { id, shared } = await api.threads.get.query({ agent, name })
    const events = (await api.threads.events.query({ id })) as StoredEvent[]
    if (shared) note('This thread is shared: everyone who may see the agent can read it.')
    for (const text of events.flatMap((event) => describeMessage(event, agent) ?? []).slice(-RECENT_MESSAGES))
      note(text)
    return { ...reading, seq: events.at(-1)?.seq ?? 0 }
  } catch (error) {
    if (failureOf(error)?.code === 'not_found') return reading
    throw error
  }
}

/** Passes events on, and prints what others said before `turn` started. What they say during it waits for the next. */
export async function* catchUp(
  events: AsyncIterable<ThreadEvent>,
  reading: Reading,
  turn: string,
): AsyncGenerator<ThreadEvent> {
  reading.ownTurns.add(turn)
  let started = false
  for await (const event of events) {
    if (!started && 'seq' in event) {
      reading.seq = event.seq
      started = event.turn === turn && event.type === 'turn_start'
      const text = !reading.ownTurns.has(event.turn) && describeMessage(event, reading.agent)
      if (text) note(text)
    }
    yield event
  }
}
