import type { StoredEvent } from '@paddock/contracts/thread-events'
import type { Command } from 'commander'
import { type Server, connect } from '../api/client'
import { readPages } from '../api/read-pages'
import { wholeNumber } from '../terminal/arguments'
import { flags } from '../terminal/flags'
import { print, printData, printResult } from '../terminal/output'
import { localTime, printList } from '../terminal/table'
import { visibleJson } from '../terminal/visible'
import { describeEnd, describeEvent } from '../turn/describe-event'

async function list(agent: string | undefined, { limit }: { limit?: number }): Promise<void> {
  const { api } = await connect()
  printList(
    await readPages((page) => api.threads.list.query({ ...page, agent }), limit),
    {
      AGENT: (thread) => thread.agent,
      THREAD: (thread) => thread.name,
      ACTIVITY: (thread) => thread.activity,
      UPDATED: (thread) => localTime(thread.updatedAt),
      TITLE: (thread) => thread.title,
    },
    'There are no threads yet. Start one with `paddock ask AGENT TEXT`.',
  )
}

async function* storedEvents({ api }: Server, id: string, lastSeq: number): AsyncGenerator<StoredEvent> {
  for (let after = 0; after < lastSeq;) {
    const page = (await api.threads.events.query({ id, after })) as StoredEvent[]
    yield* page
    after = page.at(-1)?.seq ?? lastSeq
  }
}

function transcriptText(event: StoredEvent, agent: string): string | undefined {
  const indent = (text: string): string => `  ${text.trimEnd().replaceAll('\n', '\n  ')}`
  switch (event.type) {
    case 'user_message': {
      const attached = event.attachments.map(({ name }) => `\n[attached] ${name}`).join('')
      return `${event.author.name}, ${localTime(event.at)}:\n${indent(event.text)}${attached}`
    }
    case 'assistant_message':
      return `${agent}:\n${indent(event.text)}`
    case 'turn_end':
      return event.status === 'completed' ? '' : `${describeEnd(event)}\n`
    default:
      return describeEvent(event)
  }
}

/** Prints page by page, so that a long thread is never held whole. */
async function show(agent: string, name: string): Promise<void> {
  const server = await connect()
  const thread = await server.api.threads.get.query({ agent, name })
  if (flags.json) printData('[')
  for await (const event of storedEvents(server, thread.id, thread.lastSeq)) {
    const text = flags.json ? undefined : transcriptText(event, thread.agent)
    if (flags.json) printData((event.seq > 1 ? ',' : '') + visibleJson(event))
    else if (text !== undefined) print(text)
  }
  if (flags.json) print(']')
}

async function stop(agent: string, name: string): Promise<void> {
  const server = await connect()
  const { id, lastSeq } = await server.api.threads.get.query({ agent, name })
  const { turn } = await server.api.turns.stop.mutate({ thread: { id } })
  if (!turn) return printResult({ turn, status: null }, 'No turn is running in this thread.')
  const { watchThread } = await import('../api/watch-thread')
  for await (const event of watchThread(server, id, lastSeq)) {
    if (event.type === 'turn_end' && event.turn === turn) {
      return printResult({ turn, status: event.status }, describeEnd(event))
    }
  }
}

export function addCommands(program: Command): void {
  const thread = program.command('thread').description('Read and stop conversations.')
  const named = (name: string): Command =>
    thread.command(name).argument('<agent>', "the agent's name").argument('<thread>', "the thread's name")

  thread
    .command('list')
    .description('List threads, the most recently active first.')
    .argument('[agent]', "only this agent's")
    .option('--limit <count>', 'list at most this many', wholeNumber(1, 1_000_000))
    .action(list)
  named('show').description('Print a whole thread. With --json, its stored events.').action(show)
  named('stop').description("Stop a thread's current turn, and wait until it has ended.").action(stop)
}
