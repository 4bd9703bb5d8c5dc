import { durationMs } from '@paddock/contracts/duration'
import { describeProblem } from '@paddock/contracts/errors'
import { writeAgentLog } from '../agent-log'
import { createGate } from '../gate'
import type { Standing } from '../reconcile/reconciler'
import type { ResolvedAgent } from '../reconcile/resolve-agent'
import { holdsTooMuch, isOutdated } from './launch-settings'
import type { Turn } from './turn'
import type { Running, WakeParts } from './wake-thread'

/** A thread that has a sandbox, or the right to start one. */
interface Slot {
  /** The turn that runs in it, or else the last that did. */
  turn: Turn
  busy: boolean
  agent: ResolvedAgent
  /** Null until the sandbox is up. */
  awake: { running: Running; startedFor: ResolvedAgent } | null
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
  lease: (turn: Turn, agent: ResolvedAgent) => Promise<Lease>
  /** Applies a change of an agent to its awake threads. */
  follow: (agentId: string, standing: Standing) => void
  /** Ends a thread's sandbox, if it has one. */
  drop: (threadId: string, why: string) => Promise<void>
  count: () => number
  close: () => Promise<void>
}

interface Parts extends WakeParts {
  maxAwake: number
  resolve: (agentId: string) => Promise<ResolvedAgent>
}

export function createAwakeThreads(parts: Parts): AwakeThreads {
  /** In order of last use. */
  const slots = new Map<string, Slot>()
  const gate = createGate()

  function forget(slot: Slot): void {
    clearTimeout(slot.idleTimer)
    if (slots.get(slot.turn.origin.threadId) === slot) slots.delete(slot.turn.origin.threadId)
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

  async function claim(turn: Turn, agent: ResolvedAgent): Promise<Slot> {
    const { threadId } = turn.origin
    const idle = (): Slot | undefined => [...slots.values()].find(({ busy }) => !busy)
    const hasRoom = (): boolean => slots.has(threadId) || slots.size < parts.maxAwake
    if (!hasRoom() && !idle()) {
      const text = `Waiting for room: the node runs ${parts.maxAwake} threads at once, and all are at work (PADDOCK_MAX_AWAKE).`
      turn.say({ type: 'notice', level: 'info', text })
    }
    while (!hasRoom()) {
      const oldest = idle()
      if (oldest) await sleep(oldest, 'another thread needed the room')
      else await gate.until(() => hasRoom() || idle() !== undefined, turn.signal)
    }
    const slot = slots.get(threadId) ?? { turn, agent, busy: true, awake: null }
    slot.turn = turn
    // Before the turn can be reached through the sandbox's doors.
    if (slot.awake) turn.hide(slot.awake.running.mask)
    slot.busy = true
    clearTimeout(slot.idleTimer)
    slots.delete(threadId)
    slots.set(threadId, slot)
    return slot
  }

  async function wake(slot: Slot): Promise<Running> {
    if (slot.awake && isOutdated(slot.awake.startedFor, slot.agent))
      void sleep(slot, "the agent's settings changed")
    await slot.sleeping
    if (slot.awake) return slot.awake.running

    // Loaded on first use, so that a node with no awake thread pays nothing for ACP and MCP.
    const { wakeThread } = await import('./wake-thread')
    const startedFor = await parts.resolve(slot.turn.origin.agentId)
    if (startedFor.seenAt > slot.agent.seenAt) slot.agent = startedFor
    const running = await wakeThread(parts, slot.turn, startedFor, {
      agent: () => slot.agent,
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
    if (!slot.awake) return slot.sleeping ? undefined : forget(slot)
    const { sleep_after: after } = slot.agent.spec.run
    slot.idleTimer = setTimeout(() => void sleep(slot, `the thread was idle for ${after}`), durationMs(after))
    gate.changed()
  }

  function follow(slot: Slot, standing: Standing): void {
    if (standing.state === 'ready') {
      if (standing.agent.seenAt > slot.agent.seenAt) slot.agent = standing.agent
      if (!slot.awake || !holdsTooMuch(slot.awake.startedFor, slot.agent)) return
    }
    const why = {
      ready: 'a folder, port, toolchain or secret that it had was taken back',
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
      const slot = slots.get(threadId)
      if (slot) await sleep(slot, why)
    },
    count: () => slots.size,
    close: async () => {
      await Promise.all([...slots.values()].map((slot) => sleep(slot, 'the node was stopped')))
    },
  }
}
