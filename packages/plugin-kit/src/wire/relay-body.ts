import { messageOf, PaddockError } from '@paddock/contracts/errors'
import type { ProviderAccess } from '../provider'
import type { Meter } from './meter-reply'
import { createRedactor, redactText } from './redact-key'

export interface BodyRelay {
  access: ProviderAccess
  meter: Meter
  signal: AbortSignal
  /** Never rejects. Called once, and awaited before the reader learns how the body ended. */
  settle: () => Promise<void>
}

/** Passes a provider's reply on as it arrives, and no faster than it is read. */
export function relayBody(
  source: ReadableStream<Uint8Array>,
  { access, meter, signal, settle }: BodyRelay,
): ReadableStream<Uint8Array> {
  const reader = source.getReader()
  const redactor = createRedactor(access.key)
  let isCancelled = false
  let ended: Promise<void> | undefined

  // A reader that has gone away pulls no more, so an abort has to end the call by itself.
  const onAbort = (): void => void end()
  const end = (): Promise<void> => {
    signal.removeEventListener('abort', onAbort)
    // Cancelling a stream that has already failed rejects with that failure.
    reader.cancel().catch(() => undefined)
    return (ended ??= settle())
  }
  signal.addEventListener('abort', onAbort)
  if (signal.aborted) onAbort()

  /** Undefined at the end of a whole reply. */
  const nextChunk = async (): Promise<Uint8Array | undefined> => {
    for (;;) {
      const { done, value } = await reader.read()
      if (ended) throw new Error('the call was stopped')
      if (done) break
      meter.feed(value)
      const safe = redactor.push(value)
      if (safe.length > 0) return safe
    }
    if (!meter.finish()) throw new Error('it ended before it was complete')
    return undefined
  }

  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    try {
      const chunk = await nextChunk()
      if (chunk) return controller.enqueue(chunk)
    } catch (error) {
      await end()
      const message = `The reply from provider "${access.name}" broke off (${messageOf(error)}). Try again.`
      return controller.error(new PaddockError('upstream', redactText(message, access.key)))
    }
    await end()
    if (isCancelled) return
    const rest = redactor.flush()
    if (rest.length > 0) controller.enqueue(rest)
    controller.close()
  }

  const cancel = (): Promise<void> => {
    isCancelled = true
    return end()
  }
  return new ReadableStream({ pull, cancel }, { highWaterMark: 0 })
}
