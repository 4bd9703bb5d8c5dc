import type { Socket } from 'node:net'
import type { DesiredAgent } from '@paddock/contracts/protocol/desired-state'
import type { EgressEntry } from '@paddock/contracts/protocol/node-events'
import { refuseSocket } from '../egress/relay'
import type { Outbox } from '../store/outbox'
import { countRefusals } from './refusal-burst'

/** The server drops a pause that is old, so one that still holds here is told again. */
const RETELL_MS = 60_000

/** What all the threads of one agent share. */
interface Watch {
  count: ReturnType<typeof countRefusals>
  sockets: Set<Socket>
  /** Setting the stop and lifting it each give the agent a new revision, and the server decides from then on. */
  pause?: { revision: number; reason: string; toldAt: number }
}

/** A node has one outbox, so this holds one watch for each node and agent. */
const watches = new WeakMap<Outbox, Map<string, Watch>>()

export interface BurstGuard {
  record: (entry: EgressEntry) => void
  /** False when the agent is paused, and the connection has been refused. */
  admit: (socket: Socket) => boolean
}

function watchOf(outbox: Outbox, agentId: string): Watch {
  const byAgent = watches.get(outbox) ?? new Map<string, Watch>()
  const watch = byAgent.get(agentId) ?? { count: countRefusals(), sockets: new Set() }
  watches.set(outbox, byAgent.set(agentId, watch))
  return watch
}

/** After a burst of refusals, cuts off every thread of the agent and asks the server to stop it. */
export function pauseOnBurst(outbox: Outbox, desired: () => DesiredAgent): BurstGuard {
  const agentId = desired().id
  const watch = watchOf(outbox, agentId)
  const currentPause = (): Watch['pause'] =>
    watch.pause?.revision === desired().revision ? watch.pause : undefined

  function pause(reason: string): void {
    watch.pause = { revision: desired().revision, reason, toldAt: performance.now() }
    watch.count = countRefusals()
    for (const socket of watch.sockets) socket.destroy()
    outbox.append({ kind: 'pause', agentId, reason })
  }

  return {
    record(entry) {
      const reason = currentPause() ? undefined : watch.count(entry)
      if (reason) pause(reason)
    },
    admit(socket) {
      const paused = currentPause()
      if (!paused) {
        watch.sockets.add(socket.once('close', () => watch.sockets.delete(socket)))
        return true
      }
      socket.on('error', () => socket.destroy())
      refuseSocket(socket, 403, `The agent is paused, because ${paused.reason}. Its owner can resume it.`)
      if (performance.now() - paused.toldAt >= RETELL_MS) pause(paused.reason)
      return false
    },
  }
}
