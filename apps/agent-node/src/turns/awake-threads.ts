import { durationMs } from '@paddock/contracts/duration'
import { describeProblem } from '@paddock/contracts/errors'
import { writeAgentLog } from '../agent-log'
import { createGate } from '../gate'
import type { Standing } from '../reconcile/reconciler'
import { type RunnableAgent, asInThread } from '../reconcile/resolve-agent'
import { holdsTooMuch, isOutdated } from './launch-settings'
import { sandboxKey, threadPlaces } from './thread-places'
import type { Turn } from './turn'
import type { Running, WakeParts } from './wake-thread'

/** A sandbox, or the right to start one. It is one thread's, unless its harness is too heavy for that. */
interface Slot {
  key: string
  /** Those that have had a turn in it. */
  threads: Set<string>
  /** Why it has to end once another thread's turn is over. */
  doomed?: string
  /** The turn that runs in it, or else the last that did. */
  turn: Turn
  busy: boolean
  agent: RunnableAgent
  /** Null until the sandbox is up. */
  awake: { running: Running; startedFor: RunnableAgent } | null
  idleTimer?: NodeJS.Timeout
  sleeping?: Promise<void>
}

/** One turn's hold on its thread. */
export interface Lease {
  /** The thread's harness, woken if need be. */
  wake: () => Promise<Running>
  /** Ends the sandbox, telling the thread of any processes that end with it. */
  sleep: (why: string) => Promise<void>
  release: () => void
}

export interface AwakeThreads {
  /** Waits for room on the node, making it by putting the longest idle thread to sleep. */
  lease: (turn: Turn, agent: RunnableAgent) => Promise<Lease>
  /** Applies a change of an agent to its awake threads. */
  follow: (agentId: string, standing: Standing) => void
  /** Ends a thread's sandbox, if it has one. */
  drop: (threadId: string, why: string) => Promise<void>
  /** Ends all of an agent's. */
  dropAll: (agentId: string, why: string) => Promise<void>
  count: () => number
  close: () => Promise<void>
}

interface Parts extends WakeParts {
  maxAwake: number
  resolve: (agentId: string) => Promise<RunnableAgent>
}

export function createAwakeThreads(parts: Parts): AwakeThreads {
  /** In order of last use. */
  const slots = new Map<string, Slot>()
  const gate = createGate()

  function forget(slot: Slot): void {
    clearTimeout(slot.idleTimer)
    if (slots.get(slot.key) === slot) slots.delete(slot.key)
    gate.changed()
  }

  async function endSandbox(slot: Slot, why: string): Promise<void> {
    const { awake, turn } = slot
    if (!awake) return
    awake.running.cutOff()
    const others = await awake.running.process.otherProcesses()
    slot.awake = null
    await awake.running.process.kill()
    writeAgentLog(parts.paths, turn.origin.agentId, `[${turn.origin.threadName}] Asleep, because ${why}.`)
    if (others.length === 0) return
    const text = `The sandbox was closed because ${why}. Still running, and ended with it: ${[...new Set(others)].join(', ')}.`
    turn.say({ type: 'notice', level: 'info', text })
  }

  function sleep(slot: Slot, why: string): Promise<void> {
    slot.sleeping ??= endSandbox(slot, why).finally(() => {
      delete slot.sleeping
      if (!slot.busy) forget(slot)
    })
    return slot.sleeping
  }

  async function claim(turn: Turn, agent: RunnableAgent): Promise<Slot> {
    const { threadId } = turn.origin
    const key = sandboxKey(agent, threadId)
    const isTaken = (): boolean => slots.get(key)?.busy ?? false
    const idle = (): Slot | undefined => [...slots.values()].find(({ busy }) => !busy)
    const hasRoom = (): boolean => slots.has(key) || slots.size < parts.maxAwake
    if (isTaken()) {
      const text = 'Waiting for a turn in another thread: this harness has one sandbox for all of them.'
      turn.say({ type: 'notice', level: 'info', text })
    }
    if (!hasRoom() && !idle()) {
      const text = `Waiting for room: the node runs ${parts.maxAwake} threads at once, and all are at work (PADDOCK_MAX_AWAKE).`
      turn.say({ type: 'notice', level: 'info', text })
    }
    while (isTaken() || !hasRoom()) {
      const oldest = idle()
      if (isTaken()) await gate.until(() => !isTaken(), turn.signal)
      else if (oldest) await sleep(oldest, 'another thread needed the room')
      else await gate.until(() => hasRoom() || idle() !== undefined, turn.signal)
    }
    const slot = slots.get(key) ?? { key, threads: new Set(), turn, agent, busy: true, awake: null }
    slot.threads.add(threadId)
    slot.turn = turn
    // Before the turn can be reached through the sandbox's doors.
    if (slot.awake) turn.hide(slot.awake.running.mask)
    slot.busy = true
    clearTimeout(slot.idleTimer)
    slots.delete(key)
    slots.set(key, slot)
    return slot
  }

  async function wake(slot: Slot): Promise<Running> {
    const current = (): RunnableAgent => asInThread(slot.agent, slot.turn.origin)
    // A turn that waited for a shared sandbox may find that its agent's threads share none any more.
    const { attachments } = threadPlaces(parts.paths, slot.agent, slot.turn.origin.threadId)
    if (
      slot.awake &&
      (slot.awake.running.attachments !== attachments || isOutdated(slot.awake.startedFor, current()))
    )
      void sleep(slot, "the agent's settings changed")
    await slot.sleeping
    if (slot.awake) return slot.awake.running

    // Loaded on first use, so that a node with no awake thread pays nothing for ACP and MCP.
    const { wakeThread } = await import('./wake-thread')
    const fresh = await parts.resolve(slot.turn.origin.agentId)
    if (fresh.seenAt > slot.agent.seenAt) slot.agent = fresh
    const startedFor = asInThread(fresh, slot.turn.origin)
    const running = await wakeThread(parts, slot.turn, startedFor, {
      agent: current,
      turn: () => (slot.busy ? slot.turn : null),
    })
    const awake = (slot.awake = { running, startedFor })
    void running.process.exited.then(() => {
      if (slot.awake !== awake) return
      slot.awake = null
      if (!slot.busy) forget(slot)
    })
    follow(slot, { state: 'ready', agent: slot.agent })
    return running
  }

  function release(slot: Slot): void {
    slot.busy = false
    if (slot.doomed) void sleep(slot, slot.doomed)
    delete slot.doomed
    gate.changed()
    if (!slot.awake) return slot.sleeping ? undefined : forget(slot)
    const { sleep_after: after } = slot.agent.spec.run
    slot.idleTimer = setTimeout(() => void sleep(slot, `the thread was idle for ${after}`), durationMs(after))
  }

  function follow(slot: Slot, standing: Standing): void {
    if (standing.state === 'ready') {
      if (standing.agent.seenAt >= slot.agent.seenAt) slot.agent = standing.agent
      if (!slot.awake || !holdsTooMuch(slot.awake.startedFor, slot.agent)) return
    }
    const why = {
      ready: 'a folder, port, program or secret that it had was taken back',
      failed: 'the agent can no longer run',
      stopped: 'the agent was stopped',
      removed: 'the agent was removed',
    }[standing.state]
    const status = standing.state === 'stopped' ? 'stopped' : 'interrupted'
    const cause = standing.state === 'failed' ? ` ${describeProblem(standing.problem)}` : ''
    slot.turn.end({ status, reason: `The sandbox was closed because ${why}.${cause}` })
    void sleep(slot, why)
  }

  return {
    async lease(turn, agent) {
      const slot = await claim(turn, agent)
      return { wake: () => wake(slot), sleep: (why) => sleep(slot, why), release: () => release(slot) }
    },
    follow(agentId, standing) {
      for (const slot of slots.values()) if (slot.turn.origin.agentId === agentId) follow(slot, standing)
    },
    async drop(threadId, why) {
      for (const slot of [...slots.values()].filter(({ threads }) => threads.has(threadId))) {
        if (slot.busy && slot.turn.origin.threadId !== threadId) slot.doomed = why
        else await sleep(slot, why)
      }
    },
    async dropAll(agentId, why) {
      const own = [...slots.values()].filter(({ turn }) => turn.origin.agentId === agentId)
      for (const { turn } of own)
        turn.end({ status: 'interrupted', reason: `The sandbox was closed because ${why}.` })
      await Promise.all(own.map((slot) => sleep(slot, why)))
    },
    count: () => slots.size,
    close: async () => {
      await Promise.all([...slots.values()].map((slot) => sleep(slot, 'the node was stopped')))
    },
  }
}
