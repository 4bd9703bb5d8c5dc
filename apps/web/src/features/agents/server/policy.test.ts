import { agentSpecSchema } from '@paddock/contracts/agent-spec'
import { expect, it } from 'vitest'
import { policyFaults, underPolicy } from './policy'

const NONE = { requireApproval: false, restrictNetwork: false, requireSandbox: false }
const ALL = { requireApproval: true, restrictNetwork: true, requireSandbox: true }
const spec = agentSpecSchema.parse({
  name: 'a',
  model: { provider: 'p', name: 'm', provider_tools: true },
  tools: { approve: 'auto', allow: ['run'], deny: ['write'] },
  network: { other: 'allow', allow: ['*.com', '*.com:443', '*.example.com'] },
})

it('narrows a spec to one that the policy has nothing against, and keeps its own restrictions', () => {
  expect(underPolicy(spec, NONE)).toEqual(spec)
  const narrowed = underPolicy(spec, ALL)
  expect(narrowed).toMatchObject({
    tools: { approve: 'ask', allow: [], deny: ['write'] },
    network: { other: 'ask', allow: ['*.example.com'] },
  })
  expect(policyFaults(narrowed, undefined, ALL)).toEqual([])
})

it('refuses a harness that says it cannot be sandboxed', () => {
  const harness = { name: 'free', title: 'Free', apis: [], unsandboxed: 'It drives the desktop.' }
  expect(policyFaults(spec, harness, NONE)).toEqual([])
  expect(policyFaults(spec, harness, { ...NONE, requireSandbox: true })).toMatchObject([{ path: 'harness' }])
})

it('lets no tool rule open the network', () => {
  const open = ['network', 'Network ', 'network(*)', 'network(*.com)', 'network(*m)', 'network (*.*)']
  const loose = { ...spec, tools: { ...spec.tools, allow: [...open, 'network(*.example.com)', 'run'] } }
  const policy = { ...NONE, restrictNetwork: true }
  expect(underPolicy(loose, policy).tools.allow).toEqual(['network(*.example.com)', 'run'])
  expect(policyFaults(loose, undefined, policy).map(({ path }) => path)).toContain('tools.allow')
})
