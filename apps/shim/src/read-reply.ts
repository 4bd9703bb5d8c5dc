import type { IncomingMessage } from 'node:http'
import { text } from 'node:stream/consumers'
import type { StopReason } from '@agentclientprotocol/sdk'
import { createParser } from 'eventsource-parser'
import * as z from 'zod'

const words = z.object({
  content: z.string().nullish(),
  reasoning_content: z.string().nullish(),
  reasoning: z.string().nullish(),
})
const pieceSchema = z.object({
  error: z
    .union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)])
    .nullish(),
  choices: z
    .array(
      z.object({ delta: words.optional(), message: words.optional(), finish_reason: z.string().nullish() }),
    )
    .default([]),
})

const STOP_REASONS: Record<string, StopReason> = { length: 'max_tokens', content_filter: 'refusal' }

/** Passes on a completion's text as it comes, streamed or whole, and says why it ended. */
export async function readReply(
  reply: IncomingMessage,
  say: (kind: 'message' | 'thought', text: string) => void,
): Promise<StopReason> {
  if (reply.statusCode !== 200)
    throw new Error(
      `The endpoint answered with status ${reply.statusCode}: ${(await text(reply)).slice(0, 2000)}`,
    )

  let ending: StopReason | undefined
  function take(data: string): void {
    if (data.trim() === '[DONE]') return void (ending ??= 'end_turn')
    const { error, choices } = pieceSchema.parse(JSON.parse(data))
    if (error) throw new Error(error)
    const [choice] = choices
    const said = choice?.delta ?? choice?.message
    const thought = said?.reasoning_content ?? said?.reasoning
    if (thought) say('thought', thought)
    if (said?.content) say('message', said.content)
    if (choice?.finish_reason) ending = STOP_REASONS[choice.finish_reason] ?? 'end_turn'
  }

  if (reply.headers['content-type']?.startsWith('text/event-stream')) {
    const parser = createParser({ onEvent: ({ data }) => take(data) })
    for await (const chunk of reply.setEncoding('utf8')) parser.feed(String(chunk))
  } else take(await text(reply))
  if (!ending) throw new Error('The endpoint’s reply broke off before its end.')
  return ending
}
