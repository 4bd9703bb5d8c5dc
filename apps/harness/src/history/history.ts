import { randomUUID } from 'node:crypto'
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { RequestError } from '@agentclientprotocol/sdk'
import { type Entry, type Said, applyEntry, unansweredCalls } from './entry'

const NEWLINE = 0x0a
const INTERRUPTED =
  'Interrupted: the agent was shut down before this call finished. It may have run in part or in full, so check before repeating it.'

/** A session's record: a file of JSON lines that only grows. */
export interface History {
  id: string
  /** What the model still sees. */
  context: () => Said[]
  /** Everything, from before any compaction too. */
  entries: () => Iterable<Entry>
  append: (entry: Entry) => void
  /** Gives each call that lacks a result one that says so. Providers refuse a call without its result. */
  closeOpenCalls: () => void
}

export function createHistory(stateDir: string): History {
  const id = randomUUID()
  mkdirSync(stateDir, { recursive: true })
  writeFileSync(join(stateDir, `${id}.jsonl`), '', { mode: 0o600 })
  return openHistory(stateDir, id)
}

export function openHistory(stateDir: string, id: string): History {
  const file = join(stateDir, `${id}.jsonl`)
  if (!/^[\w-]+$/.test(id) || !existsSync(file)) throw RequestError.resourceNotFound(id)

  const bytes = readFileSync(file)
  // Whatever follows the last newline was torn by a crash, and would spoil the next line too.
  truncateSync(file, bytes.lastIndexOf(NEWLINE) + 1)
  let context: Said[] = []
  for (const entry of parseLines(bytes, file)) context = applyEntry(context, entry)

  function append(entry: Entry): void {
    const { size } = statSync(file)
    try {
      appendFileSync(file, `${JSON.stringify(entry)}\n`)
    } catch (error) {
      // A full disk tears a line too.
      truncateSync(file, size)
      throw error
    }
    context = applyEntry(context, entry)
  }

  function closeOpenCalls(): void {
    for (const callId of unansweredCalls(context)) {
      append({ type: 'result', callId, text: INTERRUPTED, failed: true })
    }
  }

  closeOpenCalls()
  const entries = (): Iterable<Entry> => parseLines(readFileSync(file), file)
  return { id, context: () => context, entries, append, closeOpenCalls }
}

function* parseLines(bytes: Buffer, file: string): Generator<Entry> {
  let start = 0
  for (let end = bytes.indexOf(NEWLINE); end !== -1; end = bytes.indexOf(NEWLINE, start)) {
    try {
      yield JSON.parse(bytes.toString('utf8', start, end)) as Entry
    } catch {
      throw new RequestError(
        -32603,
        `The history in ${file} is damaged at byte ${start}. Start a new thread.`,
      )
    }
    start = end + 1
  }
}
