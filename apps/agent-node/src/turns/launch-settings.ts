import { isDeepStrictEqual } from 'node:util'
import { durationMs } from '@paddock/contracts/duration'
import type { HarnessLaunch } from '@paddock/plugin-kit/harness'
import type { ResolvedAgent } from '../reconcile/resolve-agent'
import { SANDBOX_HOME } from '../sandbox/places'
import { instructionsFor } from './instructions'

type LaunchSettings = Omit<HarnessLaunch, 'model'> & { model: Omit<HarnessLaunch['model'], 'url' | 'key'> }

/** What a harness is told at its start, and cannot be told again. */
export function launchSettings({ spec, desired }: ResolvedAgent): LaunchSettings {
  return {
    model: { api: desired.modelApi, name: spec.model.name, maxOutputTokens: spec.model.max_output_tokens },
    instructions: instructionsFor(spec),
    stateDir: `${SANDBOX_HOME}/.local/state/${spec.harness}`,
    toolTimeoutMs: durationMs(spec.tools.timeout),
  }
}

/** Whether a sandbox started for `then` would be started differently `now`. */
export function isOutdated(then: ResolvedAgent, now: ResolvedAgent): boolean {
  return !isDeepStrictEqual([then.plan, launchSettings(then)], [now.plan, launchSettings(now)])
}

/** Whether it holds something that it may no longer have, in which case it cannot be left to finish its turn. */
export function holdsTooMuch(then: ResolvedAgent, now: ResolvedAgent): boolean {
  const lost = <Item>(had: Item[], has: Item[]): boolean =>
    had.some((item) => !has.some((kept) => isDeepStrictEqual(item, kept)))
  return (
    lost(then.plan.mounts, now.plan.mounts) ||
    lost(then.lends.ports, now.lends.ports) ||
    (then.lends.lan && !now.lends.lan)
  )
}
