import type { ThreadEvent } from '@paddock/contracts/thread-events'
import { localTime } from '../terminal/table'
import { visibleLine } from '../terminal/visible'

/** So that no line of a message can pass for the heading of another. */
const indent = (text: string): string => `  ${text.trimEnd().replaceAll('\n', '\n  ')}`

/** A message under the name of whoever said it. Nothing for any other event. */
export function describeMessage(event: ThreadEvent, agent: string): string | undefined {
  if (event.type === 'assistant_message') return `${agent}:\n${indent(event.text)}`
  if (event.type !== 'user_message') return undefined
  const attached = event.attachments.map(({ name }) => `\n[attached] ${visibleLine(name)}`).join('')
  return `${visibleLine(event.author.name)}, ${localTime(event.at)}:\n${indent(event.text)}${attached}`
}
