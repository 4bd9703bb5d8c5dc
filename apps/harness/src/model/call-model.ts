import { setTimeout as sleep } from 'node:timers/promises'
import type { Session } from '../session'
import { toFailure } from './failure'
import { type OnChunk, type Reply, readReply } from './read-reply'
import type { ModelCall } from './wire'

const MAX_RETRIES = 5
const FIRST_DELAY_MS = 500
/** A provider that asks for a longer wait fails the turn at once: nobody wants to watch that. */
const MAX_DELAY_MS = 120_000

/** One model call, tried again for as long as that may help. Throws a `ModelFailure`. */
export async function callModel(
  session: Session,
  call: ModelCall,
  signal: AbortSignal,
  onChunk?: OnChunk,
): Promise<Reply> {
  for (let retries = 0; ; retries++) {
    try {
      const stream = await session.wire.stream({ ...call, abortSignal: signal }, session.history.id)
      return await readReply(stream, onChunk)
    } catch (error) {
      signal.throwIfAborted()
      const failure = toFailure(error)
      const delayMs = failure.retryAfterMs ?? FIRST_DELAY_MS * 2 ** retries * (1 - Math.random() / 4)
      if (failure.cure !== 'retry' || retries === MAX_RETRIES || delayMs > MAX_DELAY_MS) throw failure
      const title = `Retrying the model in ${Math.ceil(delayMs / 1000)} s (${retries + 1} of ${MAX_RETRIES})`
      await session.notice('warning', title, failure.message)
      await sleep(delayMs, undefined, { signal })
    }
  }
}
