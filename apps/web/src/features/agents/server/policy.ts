import type { AgentSpec } from '@paddock/contracts/agent-spec'
import type { FieldIssue } from '@paddock/contracts/errors'
import { coversTopLevelDomain } from '@paddock/contracts/secrets'
import type { HarnessManifest } from '@paddock/plugin-kit/harness'
import type { TeamPolicy } from '@/features/teams/server'

/** A spec as it runs under a policy. One that was stored before the policy is narrowed, and keeps its text. */
export function underPolicy(spec: AgentSpec, { requireApproval, restrictNetwork }: TeamPolicy): AgentSpec {
  const { model, tools, network } = spec
  return {
    ...spec,
    ...(requireApproval && { tools: { ...tools, approve: 'ask', allow: [] } }),
    ...(restrictNetwork && {
      model: { ...model, provider_tools: false },
      network: {
        allow: network.allow.filter((rule) => !coversTopLevelDomain(rule)),
        other: network.other === 'allow' ? 'ask' : network.other,
      },
    }),
  }
}

/** The keys of a spec that ask for more than the policy gives. */
export function policyFaults(
  spec: AgentSpec,
  harness: HarnessManifest | undefined,
  policy: TeamPolicy,
): FieldIssue[] {
  const { model, tools, network } = underPolicy(spec, policy)
  const asks = 'The team’s policy has a person approve every call that does more than read.'
  const closed = 'The team’s policy allows no open network.'
  const checks: [isFault: boolean, path: string, message: string][] = [
    [tools.approve !== spec.tools.approve, 'tools.approve', `${asks} Use "ask".`],
    [tools.allow.length !== spec.tools.allow.length, 'tools.allow', `${asks} Leave this list empty.`],
    [network.other !== spec.network.other, 'network.other', `${closed} Use "ask" or "deny".`],
    [
      network.allow.length !== spec.network.allow.length,
      'network.allow',
      `${closed} Name no whole top-level domain.`,
    ],
    [
      model.provider_tools !== spec.model.provider_tools,
      'model.provider_tools',
      `${closed} A provider’s tools reach any host.`,
    ],
    [
      policy.requireSandbox && harness?.unsandboxed !== undefined,
      'harness',
      'The team’s policy allows no harness that runs outside the sandbox. Pick another.',
    ],
  ]
  return checks.flatMap(([isFault, path, message]) => (isFault ? [{ path, message }] : []))
}
