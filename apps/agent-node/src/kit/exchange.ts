import type { Effort } from '@paddock/contracts/model'
import type { ApprovalRequest } from '@paddock/contracts/protocol/node-events'
import type { ReportedEvent } from '@paddock/contracts/thread-events'
import type { Ending } from '../store/turn-ledger'
import type { Heard, Reply } from './model/script-format'

/** A message to the harness, and what the model and the person then do. */
export interface Cue {
  text: string
  /** Default: the first. */
  thread?: 'first' | 'second'
  /** For the calls that offer tools, in order. After the last, and on the side, the model says "Done." */
  replies?: ((heard: Heard) => Reply)[]
  /** Default: yes. */
  answer?: (request: ApprovalRequest) => boolean
  files?: { name: string; mediaType: string; content: Buffer }[]
  model?: string
  effort?: Effort
}

/** All that has come of a cue so far. */
export interface Exchange {
  /** The ids of its turn, thread and sender. */
  ids: string[]
  heard: Heard[]
  refusals: string[]
  outputTokens: number
  /** The reply's text, as it has streamed. */
  streamed: string
  events: ReportedEvent[]
  asked: ApprovalRequest[]
  ending?: Ending
  done: Promise<Ending>
  stop: () => void
}

/** A check fails by throwing this. */
export class Fault extends Error {}
/** And by throwing this, says that it has nothing to check. */
export class NotClaimed extends Error {}

export function expectThat(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Fault(otherwise)
}

export function eventsOf<Type extends ReportedEvent['type']>(
  { events }: Exchange,
  type: Type,
): Extract<ReportedEvent, { type: Type }>[] {
  return events.filter((event): event is Extract<ReportedEvent, { type: Type }> => event.type === type)
}

export function saidIn(exchange: Exchange): string {
  return eventsOf(exchange, 'assistant_message')
    .map(({ text }) => text)
    .join('')
}

/** Waits for the turn, which has to complete, and gives the last request that its model got. */
export async function completed(exchange: Exchange): Promise<Heard> {
  const { status, reason = '' } = await exchange.done
  const refused = exchange.refusals[0] ? ` The gateway refused ${exchange.refusals[0]}` : ''
  expectThat(status === 'completed', `The turn ended as ${status}. ${reason}${refused}`)
  const last = exchange.heard.at(-1)
  expectThat(
    last,
    `No call with the placeholder key and a list of tools reached the model. It said: ${saidIn(exchange).slice(0, 500)}${refused}`,
  )
  return last
}
