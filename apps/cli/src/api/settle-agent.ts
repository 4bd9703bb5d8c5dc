import { setTimeout as sleep } from 'node:timers/promises'
import { PaddockError } from '@paddock/contracts/errors'
import { progressNoter } from '../harness/describe-harness'
import { note } from '../terminal/output'
import { problemText } from '../terminal/problem'
import type { Outputs, Server } from './client'
import { outlastRestart } from './outlast-restart'

const QUIET_MS = 2000
const LONGEST_PAUSE_MS = 500

/** Waits until the node has taken a change. If it cannot, the error says why, after `saved`. */
export async function settleAgent(
  { api }: Server,
  name: string,
  saved: string,
): Promise<Outputs['agents']['get']> {
  const progress = setTimeout(
    () => note(`Waiting for the node of ${name}. Cloning and installing can take a while.`),
    QUIET_MS,
  )
  const noteProgress = progressNoter()
  try {
    for (let pause = 25; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
      const agent = await outlastRestart(() => api.agents.get.query({ name }))
      const { status, problem, install } = agent
      noteProgress(install)
      if (status === 'ready' && install?.problem) note(`warning: ${problemText(install.problem)}`)
      if (status === 'ready' && agent.subscription?.signedIn === false)
        note(`Its harness is not signed in yet. Run \`paddock harness login ${name}\`.`)
      // Nothing changes under a stop until someone lifts it, and its node may be away.
      if (problem?.code === 'emergency_stop') {
        if (agent.wanted === 'running')
          throw new PaddockError('conflict', `${saved}, but ${name} cannot run. ${problemText(problem)}`)
        note(problemText(problem))
        return agent
      }
      if (status === 'ready' || status === 'stopped') return agent
      if (status === 'failed' || status === 'offline') {
        const state = status === 'failed' ? 'has failed' : 'is waiting for its node'
        throw new PaddockError(
          'conflict',
          `${saved}, but ${name} ${state}. ${problem ? problemText(problem) : ''}`,
        )
      }
      await sleep(pause)
    }
  } finally {
    clearTimeout(progress)
  }
}
