import { setTimeout as sleep } from 'node:timers/promises'
import type { Problem } from '@paddock/contracts/errors'
import type { DesiredAgent } from '@paddock/contracts/protocol/desired-state'
import type { Turn } from './turn'

const LONGEST_PAUSE_MS = 60_000

/** Slows the restarts of a harness that keeps dying. Any change to its agent wipes the slate. */
export interface StartBackoff {
  wait: (agent: DesiredAgent, turn: Turn) => Promise<void>
  /** With `startFault` when it never came up, which then shows as the agent's state. */
  died: (agent: DesiredAgent, startFault?: string) => void
  worked: (agent: DesiredAgent) => void
  problemOf: (agent: DesiredAgent) => Problem | null
}

interface Record {
  revision: number
  deaths: number
  at: number
  startFault: string | undefined
}

export function createStartBackoff(changed: () => void): StartBackoff {
  const records = new Map<string, Record>()
  const recordOf = ({ id, revision }: DesiredAgent): Record | undefined =>
    records.get(id)?.revision === revision ? records.get(id) : undefined

  return {
    async wait(agent, turn) {
      const { deaths = 0, at = 0 } = recordOf(agent) ?? {}
      const pause = deaths < 2 ? 0 : at + Math.min(500 * 2 ** deaths, LONGEST_PAUSE_MS) - Date.now()
      if (pause <= 0) return
      const text = `The harness has failed ${deaths} times in a row. It is started again in ${Math.ceil(pause / 1000)} s.`
      turn.say({ type: 'notice', level: 'info', text })
      await sleep(pause, undefined, { signal: turn.signal })
    },
    died(agent, startFault) {
      const deaths = (recordOf(agent)?.deaths ?? 0) + 1
      records.set(agent.id, { revision: agent.revision, deaths, at: Date.now(), startFault })
      changed()
    },
    worked({ id }) {
      if (records.delete(id)) changed()
    },
    problemOf(agent) {
      const cause = recordOf(agent)?.startFault
      const cure = 'The next message tries again. For all that it wrote:'
      return cause
        ? { code: 'harness_failed', cause, cure, command: `paddock agent logs ${agent.name}` }
        : null
    },
  }
}
