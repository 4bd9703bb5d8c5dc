import { PaddockError, ProblemError, messageOf } from '@paddock/contracts/errors'
import type { CheckRun } from '@paddock/contracts/harness'
import type { Sandbox } from '@paddock/plugin-kit/sandbox'
import type { HarnessCalls } from '../calls/harness-handlers'
import type { NodePaths } from '../paths'
import { type KnownHarness, requireHarness } from './find-harness'
import type { Installs } from './installs'
import { questionFor, readAllowedNeeds } from './needs'

export function createHarnessCalls(parts: {
  paths: NodePaths
  sandbox: Sandbox
  installs: Installs
}): HarnessCalls {
  const runs = new Map<string, CheckRun>()
  let checking: { harness: KnownHarness; stop: AbortController; done: Promise<void> } | undefined

  return {
    async install({ name, outside }) {
      void (await parts.installs.start(await requireHarness(name, outside))).done.catch(() => {})
    },
    async check({ name, outside }) {
      const harness = await requireHarness(name, outside)
      if (runs.get(name)?.running) return
      if (checking)
        throw new PaddockError(
          'conflict',
          'This node is checking another harness. Try again when that is done.',
        )
      const run: CheckRun = { running: true, results: [], problem: null }
      runs.set(name, run)
      const stop = new AbortController()
      const check = async (): Promise<void> => {
        const installed = await (await parts.installs.start(harness)).done
        const { runKit } = await import('../kit/run-kit')
        await runKit(parts, installed, {
          signal: stop.signal,
          onResult: (result) => run.results.push(result),
        })
      }
      const done = check()
        .catch((error: unknown) => {
          run.problem =
            error instanceof ProblemError
              ? error.problem
              : { code: 'check_failed', cause: messageOf(error), cure: 'Mend that, and check again.' }
        })
        .finally(() => {
          run.running = false
          checking = undefined
        })
      checking = { harness, stop, done }
    },
    lastCheck: (name) => runs.get(name) ?? null,
    stopAll() {
      parts.installs.stop('all')
      checking?.stop.abort(new Error('The check was stopped.'))
    },
    async recheckNeeds() {
      const { harness, stop } = checking ?? {}
      if (harness && questionFor(harness, await readAllowedNeeds(parts.paths)))
        stop?.abort(new Error('Its needs are not allowed.'))
    },
    async close() {
      checking?.stop.abort()
      await checking?.done
    },
  }
}
