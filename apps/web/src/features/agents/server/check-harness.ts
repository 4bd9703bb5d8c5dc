import type { AgentSpec } from '@paddock/contracts/agent-spec'
import type { FieldIssue } from '@paddock/contracts/errors'
import type { HarnessManifest } from '@paddock/plugin-kit/harness'
import { type Plugins, providerEntry } from '@/platform/plugins'
import { sharedModelApi } from './harness-of'

/** What in a spec its harness cannot do. */
export function harnessFaults(
  plugins: Plugins,
  spec: AgentSpec,
  harness: HarnessManifest,
  kind: string,
): FieldIssue[] {
  const { manifest: provider } = providerEntry(plugins, kind)
  const fitting = plugins.providers.flatMap(({ manifest }) =>
    sharedModelApi(harness, manifest) ? manifest.name : [],
  )
  const mismatch = provider.subscription
    ? `The ${harness.name} harness has no subscription to sign in to.`
    : `The ${harness.name} harness speaks ${harness.apis.join(' and ')}, and provider ${spec.model.provider} speaks ${provider.apis.join(' and ')}.`
  const checks: [isFault: unknown, path: string, message: string][] = [
    [
      !fitting.includes(kind),
      'model.provider',
      `${mismatch} Pick another harness, or a provider of kind ${fitting.join(' or ')}.`,
    ],
    [
      spec.git.worktrees && harness.capabilities?.oneSandbox,
      'git.worktrees',
      `The ${harness.name} harness has one sandbox for all threads, so they cannot have a worktree each.`,
    ],
    [
      provider.subscription && Object.keys(spec.budget ?? {}).length > 0,
      'budget',
      'A subscription’s calls do not pass through Paddock, so no cap can hold them. Take this out, or use a provider with a key.',
    ],
  ]
  return checks.flatMap(([isFault, path, message]) => (isFault ? { path, message } : []))
}
