import type { AgentSpec } from '@paddock/contracts/agent-spec'
import type { FieldIssue } from '@paddock/contracts/errors'
import { hostRuleSchema } from '@paddock/contracts/host-rules'
import { NETWORK_TOOL } from '@paddock/contracts/protocol/node-events'
import { coversTopLevelDomain } from '@paddock/contracts/secrets'
import { type HarnessManifest, isUnsandboxed } from '@paddock/plugin-kit/harness'
import type { TeamPolicy } from '@/features/teams/server'

/** Whether a rule that lets calls through unasked counts under a policy, be it a spec's or an "always" answer's. */
export function countsUnder({ requireApproval, restrictNetwork }: TeamPolicy, rule: string): boolean {
  const [, tool = '', pattern] = /^([^(]*)(?:\((.*)\))?$/s.exec(rule) ?? []
  if (tool.trim().toLowerCase() !== NETWORK_TOOL) return !requireApproval
  const host = hostRuleSchema.safeParse(pattern).data
  return !restrictNetwork || (host !== undefined && !coversTopLevelDomain(host))
}

/** A spec as it runs under a policy. One that was stored before the policy is narrowed, and keeps its text. */
export function underPolicy(spec: AgentSpec, policy: TeamPolicy): AgentSpec {
  const { requireApproval, restrictNetwork } = policy
  const { model, tools, network } = spec
  return {
    ...spec,
    tools: {
      ...tools,
      approve: requireApproval ? 'ask' : tools.approve,
      allow: tools.allow.filter((rule) => countsUnder(policy, rule)),
    },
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
    [
      tools.allow.length !== spec.tools.allow.length,
      'tools.allow',
      policy.requireApproval
        ? `${asks} Leave this list empty.`
        : `${closed} Name each host in a network rule.`,
    ],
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
      policy.requireSandbox && harness !== undefined && isUnsandboxed(harness),
      'harness',
      'The team’s policy allows no harness that runs outside the sandbox. Pick another.',
    ],
  ]
  return checks.flatMap(([isFault, path, message]) => (isFault ? [{ path, message }] : []))
}
