import type { EventBody } from '@paddock/contracts/thread-events'
import { watchThread } from '@/features/threads/server'
import type { Receipt } from '@/features/turns/server'
import type { MemberScope } from '@/platform/authz/authorize'

export interface CompletionUsage {
  prompt_tokens: number
  completion_tokens: number
  total_tokens: number
  prompt_tokens_details: { cached_tokens: number }
}

export type Step =
  { text: string } | { ending: Extract<EventBody, { type: 'turn_end' }>; usage: CompletionUsage }

function usageOf(event: Extract<EventBody, { type: 'usage' }> | undefined): CompletionUsage {
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 } = event ?? {}
  const prompt = inputTokens + cacheReadTokens + cacheWriteTokens
  return {
    prompt_tokens: prompt,
    completion_tokens: outputTokens,
    total_tokens: prompt + outputTokens,
    prompt_tokens_details: { cached_tokens: cacheReadTokens },
  }
}

/** One turn's reply as it is written, with a blank line between its parts, and then how it ended. */
export async function* followTurn(
  scope: MemberScope,
  { threadId, turn, seq }: Receipt,
  signal: AbortSignal,
): AsyncGenerator<Step, void, undefined> {
  let part: string | undefined
  let usage = usageOf(undefined)
  for await (const { events } of watchThread(scope, threadId, seq, signal)) {
    for (const event of events.filter((candidate) => candidate.turn === turn)) {
      if (event.type === 'assistant_chunk') {
        yield { text: (part === undefined || part === event.part ? '' : '\n\n') + event.text }
        part = event.part
      }
      if (event.type === 'usage') usage = usageOf(event)
      if (event.type === 'turn_end') return yield { ending: event, usage }
    }
  }
}
