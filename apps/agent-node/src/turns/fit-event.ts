import { LIMITS } from '@paddock/contracts/limits'
import type { ReportedEvent } from '@paddock/contracts/thread-events'

/** Even if every character needs a six-byte escape, this many fit in one event. */
export const MAX_TEXT = Math.floor(LIMITS.eventBytes / 8)

export function fits(value: object): boolean {
  return Buffer.byteLength(JSON.stringify(value)) <= LIMITS.eventBytes
}

function cut(text: string, length = MAX_TEXT): string {
  return text.length <= length
    ? text
    : `${text.slice(0, length)}\n[${text.length - length} more characters were cut]`
}

/** Brings an event within the size that the server takes. A reply is never cut: the transcript splits it. */
export function fitEvent(event: ReportedEvent): ReportedEvent {
  if (fits(event)) return event
  switch (event.type) {
    case 'tool_call':
      return { ...event, title: cut(event.title, 1000), input: cut(JSON.stringify(event.input ?? null)) }
    case 'tool_result':
      return { ...event, output: cut(event.output), diffs: undefined }
    case 'plan':
      return {
        ...event,
        steps: event.steps.slice(0, 100).map((step) => ({ ...step, text: cut(step.text, 1000) })),
      }
    case 'notice':
      return { ...event, text: cut(event.text) }
    default:
      return event
  }
}
