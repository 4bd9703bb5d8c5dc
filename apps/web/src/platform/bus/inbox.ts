import type { Bus } from './bus'

/** A reader this far behind is better off reading the database again. */
const MAX_WAITING = 10_000

export interface Inbox<Message> {
  /** Waits for what arrived since the last call. Null once the signal has aborted. */
  next: () => Promise<{ messages: Message[]; missed: boolean } | null>
  /** Adds a message for this reader alone. */
  put: (message: Message) => void
}

/**
 * Collects a channel's messages until `signal` aborts. Open it before reading the database, so that
 * nothing falls between the two. With `recheckMs`, it says `missed` that often, because a server that
 * dies between its commit and its wake-up tells nobody. It says so too for any message on `recheckOn`.
 */
export async function openInbox<Message>(
  bus: Bus,
  channel: string,
  {
    signal,
    recheckMs,
    recheckOn,
  }: { signal: AbortSignal | undefined; recheckMs?: number; recheckOn?: string },
): Promise<Inbox<Message>> {
  let messages: Message[] = []
  let missed = false
  let wake = (): void => {}

  const put = (message?: unknown): void => {
    if (message === undefined || messages.length >= MAX_WAITING) missed = true
    else messages.push(message as Message)
    wake()
  }
  const unsubscribe = await bus.subscribe(channel, put)
  const stopRechecks = recheckOn ? await bus.subscribe(recheckOn, () => put()) : undefined
  const recheck = recheckMs === undefined ? undefined : setInterval(put, recheckMs).unref()
  const close = (): void => {
    unsubscribe()
    stopRechecks?.()
    clearInterval(recheck)
    wake()
  }
  if (signal?.aborted) close()
  else signal?.addEventListener('abort', close, { once: true })

  return {
    put,
    async next() {
      if (messages.length === 0 && !missed && !signal?.aborted)
        await new Promise<void>((resolve) => (wake = resolve))
      if (signal?.aborted) return null
      const batch = { messages, missed }
      messages = []
      missed = false
      return batch
    },
  }
}
