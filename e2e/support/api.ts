import type { StoredEvent, ThreadEvent } from '@paddock/contracts/thread-events'
import type { ApiRouter } from '@paddock/web/api-router'
import { createTRPCClient, createWSClient, httpLink, wsLink } from '@trpc/client'
import { WebSocket } from 'ws'
import { waitFor } from './wait'

export type Api = ReturnType<typeof apiClient>

export function apiClient(url: string, token?: string) {
  const headers = token ? { authorization: `Bearer ${token}` } : {}
  return createTRPCClient<ApiRouter>({ links: [httpLink({ url: `${url}/api/trpc`, headers })] })
}

/** The API over a WebSocket that reconnects, as the dashboard's does. */
export function socketClient(url: string, token: string) {
  class SignedIn extends WebSocket {
    constructor(address: string) {
      super(address, { headers: { authorization: `Bearer ${token}` } })
      this.on('error', () => {})
    }
  }
  const socket = createWSClient({
    url: `${url.replace('http', 'ws')}/api/trpc`,
    WebSocket: SignedIn as never,
    retryDelayMs: () => 100,
  })
  return {
    api: createTRPCClient<ApiRouter>({ links: [wsLink({ client: socket })] }),
    close: () => void socket.close(),
  }
}

/** Collects a thread's events, live ones included, until `close` is called. */
export function watchThread(url: string, token: string, id: string, after = 0) {
  const { api, close } = socketClient(url, token)
  const events: ThreadEvent[] = []
  const watch = api.threads.watch.subscribe(
    { id, after },
    { onData: ({ data }) => events.push(...(data as ThreadEvent[])) },
  )
  return {
    events,
    /** The text that the chunks so far add up to. */
    text: () =>
      events.reduce(
        (text, event) => (event.type === 'assistant_chunk' ? text.slice(0, event.offset) + event.text : text),
        '',
      ),
    close: () => {
      watch.unsubscribe()
      close()
    },
  }
}

export async function storedEvents(api: Api, id: string) {
  const events: StoredEvent[] = []
  for (;;) {
    const page = await api.threads.events.query({ id, after: events.length })
    if (page.length === 0) return events
    events.push(...(page as StoredEvent[]))
  }
}

export function ofType<Type extends ThreadEvent['type']>(events: ThreadEvent[], type: Type) {
  return events.filter((event) => event.type === type) as Extract<
    ThreadEvent & { type: Type },
    { type: Type }
  >[]
}

/** Sends a message, and returns ways to follow its turn. */
export async function send(
  api: Api,
  agent: string,
  text: string,
  options: { thread?: string; attachments?: string[]; requestId?: string } = {},
) {
  const receipt = await api.turns.send.mutate({ agent, text, ...options })
  const events = async () =>
    (await storedEvents(api, receipt.threadId)).filter(({ turn }) => turn === receipt.turn)
  /** Waits for the turn's `nth` event of a type. */
  const next = <Type extends StoredEvent['type']>(type: Type, nth = 0) =>
    waitFor(`${type} after "${text.slice(0, 60)}"`, async () => ofType(await events(), type)[nth])
  async function ended() {
    const { status, reason } = await next('turn_end')
    const all = await events()
    const reply = ofType(all, 'assistant_message')
      .map((event) => event.text)
      .join('')
    const output = ofType(all, 'tool_result')
      .map((event) => event.output)
      .join('\n')
    return { status, reason, reply, output, events: all, types: all.map(({ type }) => type) }
  }
  return { ...receipt, events, next, ended }
}

export async function ask(...args: Parameters<typeof send>) {
  return (await send(...args)).ended()
}
