import { type CommandBody, type TurnOrigin, commandBodySchema } from '@paddock/contracts/protocol/commands'
import { CUT_OFF_MS } from '@paddock/contracts/protocol/handshake'
import type { Chunk } from '@paddock/contracts/protocol/live'
import { createGate } from '../gate'
import type { Uplink } from '../link/uplink'
import type { ThreadKey } from '../store/forgotten-threads'
import type { Outbox } from '../store/outbox'
import type { Ending, TurnLedger } from '../store/turn-ledger'
import { type TurnParts, runTurn } from './run-turn'
import { type Turn, createTurn } from './turn'

/** The turns that this node has taken and not yet ended. */
export interface TurnQueue {
  obey: (command: CommandBody) => void
  /** Ends the turns that `matches` picks, waiting ones too, and resolves when they have wound down. */
  endAll: (matches: (origin: TurnOrigin) => boolean, ending: Ending) => Promise<void>
  /** A node that is cut off starts no turn, and ends running ones after ten minutes. */
  setLinked: (linked: boolean) => void
  openIds: () => string[]
  runningCount: () => number
  draftOf: (turnId: string) => Chunk[]
  /** Ends running turns. Those that have not begun stay in the store for the next start. */
  close: () => Promise<void>
}

interface Parts extends TurnParts {
  outbox: Outbox
  uplink: Uplink
  ledger: TurnLedger
  forgetThread: (thread: ThreadKey) => void
  failed: (error: unknown) => void
}

interface Open {
  turn: Turn
  begun: boolean
  done: Promise<void>
}

const CRASHED: Ending = {
  status: 'interrupted',
  reason: 'The node went down during this turn. Send the message again to go on.',
}
const SHUT_DOWN: Ending = {
  status: 'interrupted',
  reason: 'The node was stopped during this turn. Send the message again to go on.',
}
const CUT_OFF: Ending = {
  status: 'interrupted',
  reason: 'The node could not reach the server for ten minutes.',
}
const FULL: Ending = {
  status: 'failed',
  reason: 'The node holds too many events that the server has not taken yet. Try again later.',
}

export function createTurnQueue(parts: Parts): TurnQueue {
  const { ledger } = parts
  const open = new Map<string, Open>()
  const gate = createGate()
  let linked = false
  let cutOff: NodeJS.Timeout | undefined

  async function run(entry: Open, earlier: Open[]): Promise<void> {
    const { turn } = entry
    // The server may have ended a turn, and sent the thread's next, while the first still winds down here.
    await Promise.all(earlier.map(({ done }) => done))
    await gate.until(() => linked, turn.signal).catch(() => {})
    await runTurn(parts, turn, () => {
      ledger.begin(turn.id)
      entry.begun = true
    })
    const ending = turn.signal.reason as Ending
    if (entry.begun || ending !== SHUT_DOWN) ledger.end(turn.id, ending)
    open.delete(turn.id)
  }

  function enqueue(id: string, origin: TurnOrigin): void {
    const earlier = [...open.values()].filter(({ turn }) => turn.origin.threadId === origin.threadId)
    const entry: Open = { turn: createTurn(id, origin, parts), begun: false, done: Promise.resolve() }
    open.set(id, entry)
    entry.done = run(entry, earlier).catch(parts.failed)
  }

  // A turn that had begun may have done anything, so it is never run a second time.
  for (const { id, origin, begun } of ledger.open()) {
    if (begun) ledger.end(id, CRASHED)
    else enqueue(id, origin)
  }

  return {
    obey(sent) {
      // A newer server sends a command only to nodes whose capabilities name it, so nothing real fails this.
      const command = commandBodySchema.safeParse(sent).data
      if (command?.type === 'start_turn' && ledger.accept(command.turnId, command.origin)) {
        if (parts.outbox.isFull()) ledger.end(command.turnId, FULL)
        else enqueue(command.turnId, command.origin)
      }
      if (command?.type === 'stop_turn') open.get(command.turnId)?.turn.end({ status: 'stopped' })
      if (command?.type === 'sleep_thread') void parts.threads.drop(command.threadId, command.why)
      if (command?.type === 'forget_thread') parts.forgetThread(command)
      if (command?.type === 'answer_approval') {
        const answer = { allowed: command.outcome === 'allowed', reason: command.reason }
        for (const { turn } of open.values()) turn.answer(command.approvalId, answer)
      }
    },
    async endAll(matches, ending) {
      const picked = [...open.values()].filter(({ turn }) => matches(turn.origin))
      for (const { turn } of picked) turn.end(ending)
      await Promise.all(picked.map(({ done }) => done))
    },
    setLinked(now) {
      if (now === linked) return
      linked = now
      clearTimeout(cutOff)
      const endRunning = (): void => open.forEach(({ turn, begun }) => begun && turn.end(CUT_OFF))
      if (!linked) cutOff = setTimeout(endRunning, CUT_OFF_MS).unref()
      gate.changed()
    },
    openIds: () => [...open.keys()],
    runningCount: () => [...open.values()].filter(({ begun }) => begun).length,
    draftOf: (turnId) => open.get(turnId)?.turn.transcript.draft() ?? [],
    async close() {
      linked = false
      for (const { turn } of open.values()) turn.end(SHUT_DOWN)
      await Promise.all([...open.values()].map(({ done }) => done))
    },
  }
}
