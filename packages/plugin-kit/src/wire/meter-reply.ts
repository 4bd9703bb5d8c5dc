import type { TokenUsage } from '@paddock/contracts/model'
import { createParser } from 'eventsource-parser'
import { type JsonObject, keepFields, objectOf, objectsOf, parseJson } from './json'
import type { WireFormat } from './wire-format'

/** The most that is held of one event, or of a reply that is not a stream. */
export const MAX_MESSAGE_LENGTH = 32 * 1024 * 1024

export interface Meter {
  /** Throws when a message is too long to be read, because its usage would go uncounted. */
  feed: (chunk: Uint8Array) => void
  /** Called at the end of the body. False when the reply stopped short. */
  finish: () => boolean
  usage: () => TokenUsage | null
  /** True while the provider has not given its last word on what the reply used. */
  isPartial: () => boolean
}

/** Reads what a reply used as its bytes go by. */
export function meterReply(format: WireFormat, isEventStream: boolean): Meter {
  const decoder = new TextDecoder()
  let reported: JsonObject = {}
  let isComplete = false
  let hasEnded = false
  let whole = ''

  const read = (text: string): void => {
    const messages = parseJson(text)
    if (isEventStream ? text === '[DONE]' : messages !== undefined) isComplete = hasEnded = true
    for (const message of objectsOf(messages)) {
      // Every API's counts are running totals, and a later event may leave out those that did not change.
      const usage = objectOf(format.usageIn(message))
      reported = { ...reported, ...keepFields(usage, (field) => usage[field] !== null) }
      if (format.completes(message)) hasEnded = true
      if (message.type === 'error' || message.error || hasEnded) isComplete = true
    }
  }
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_LENGTH,
    onEvent: (event) => read(event.data),
    onError: (error) => {
      if (error.type === 'max-buffer-size-exceeded') throw tooLong()
    },
  })

  return {
    feed: (chunk) => {
      const text = decoder.decode(chunk, { stream: true })
      if (isEventStream) parser.feed(text)
      else whole += text
      if (whole.length > MAX_MESSAGE_LENGTH) throw tooLong()
    },
    finish: () => {
      // Some servers leave the blank line off their last event.
      if (isEventStream) parser.feed('\n\n')
      else read(whole)
      return isComplete
    },
    isPartial: () => Object.keys(reported).length > 0 && !hasEnded,
    usage: () => (Object.keys(reported).length > 0 ? format.normaliseUsage(reported) : null),
  }
}

function tooLong(): Error {
  return new Error(`one message in it is over ${MAX_MESSAGE_LENGTH / 1024 / 1024} MB`)
}
