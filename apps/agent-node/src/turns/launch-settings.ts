import { isDeepStrictEqual } from 'node:util'
import { durationMs } from '@paddock/contracts/duration'
import type { HarnessLaunch } from '@paddock/plugin-kit/harness'
import type { ResolvedAgent } from '../reconcile/resolve-agent'
import { SANDBOX_HOME } from '../sandbox/places'
import { bindingsOf, readableSecrets } from '../secrets/bindings'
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

/** A bound secret's value and hosts are not among these: the proxy follows them while the sandbox runs. */
function fixedAtStart(agent: ResolvedAgent): unknown[] {
  const { spec, desired, plan } = agent
  const bound = bindingsOf(spec, desired.secrets).map(({ name }) => name)
  return [plan, launchSettings(agent), readableSecrets(spec, desired.secrets), bound, spec.git.token]
}

function readableNames({ spec, desired }: ResolvedAgent): string[] {
  return readableSecrets(spec, desired.secrets).map(({ name }) => name)
}

/** Whether a sandbox started for `then` would be started differently `now`. */
export function isOutdated(then: ResolvedAgent, now: ResolvedAgent): boolean {
  return !isDeepStrictEqual(fixedAtStart(then), fixedAtStart(now))
}

/** Whether it holds something that it may no longer have, in which case it cannot be left to finish its turn. */
export function holdsTooMuch(then: ResolvedAgent, now: ResolvedAgent): boolean {
  const lost = <Item>(had: Item[], has: Item[]): boolean =>
    had.some((item) => !has.some((kept) => isDeepStrictEqual(item, kept)))
  return (
    lost(then.plan.mounts, now.plan.mounts) ||
    lost(readableNames(then), readableNames(now)) ||
    lost(then.lends.ports, now.lends.ports) ||
    (then.lends.lan && !now.lends.lan)
  )
}
