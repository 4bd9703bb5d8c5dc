import { setTimeout as sleep } from 'node:timers/promises'
import { ask } from '../support/api'
import { descendantsOf } from '../support/processes'
import type { Stack } from '../support/stack'
import { waitFor } from '../support/wait'
import { type Result, median, treePss } from './measure'

const SLEEPERS = 30

/** Needs a node that has run nothing yet. */
export async function memory(stack: Stack): Promise<Result[]> {
  const { pid } = stack.node.process
  async function settledPss() {
    const readings: number[] = []
    for (let count = 0; count < 5; count += 1) readings.push(await sleep(600).then(() => treePss(pid)))
    return median(readings)
  }
  /** Each has been awake, so whatever a turn leaves behind in the daemon is counted. */
  async function addSleepers(prefix: string, count: number) {
    for (let index = 0; index < count; index += 1) {
      await stack.addAgent(`${prefix}-${index}`, { run: { sleep_after: '1ms' } })
      await ask(stack.api, `${prefix}-${index}`, 'say hello')
    }
    await waitFor('every thread to sleep', () => descendantsOf(pid).length === 0)
    return settledPss()
  }

  const fresh = await settledPss()
  const idle = await addSleepers('first', 1)
  const withSleepers = await addSleepers('sleeper', SLEEPERS)
  await stack.addAgent('awake', { tools: { approve: 'auto' } })
  await ask(stack.api, 'awake', '$ echo hello')
  const awake = await settledPss()
  await stack.api.agents.stop.mutate({ name: 'awake' })

  const mb = (value: number) => `${value.toFixed(0)} MB`
  return [
    {
      measure: 'Node daemon, idle (PSS)',
      value: idle,
      unit: ' MB',
      target: 100,
      detail: `after its first turn; ${mb(fresh)} before it`,
    },
    {
      measure: 'Each sleeping agent',
      value: (withSleepers - idle) / SLEEPERS,
      unit: ' MB',
      target: 1,
      detail: `${mb(withSleepers)} with ${SLEEPERS} more, each of which has had a turn`,
    },
    {
      measure: 'An awake thread',
      value: awake - withSleepers,
      unit: ' MB',
      target: 80,
      detail: `${mb(awake)} for daemon, sandbox and harness`,
    },
  ]
}
