import type { AgentSpec } from '@paddock/contracts/agent-spec'
import { z } from 'zod'
import { bindingsOf } from '../secrets/bindings'
import { allowedHosts } from '../turns/thread-egress'
import type { BridgeTool } from './tool'

const OTHER_HOSTS = { ask: 'a person is asked first', deny: 'refused', allow: 'allowed, if public' }

const list = (items: (string | number)[]): string => items.join(', ') || 'none'

function describeLimits({ processes, cpus, memory }: AgentSpec['limits'] = {}): string[] {
  return [
    ...(processes ? [`${processes} processes and threads`] : []),
    ...(cpus ? [`${cpus} CPUs`] : []),
    ...(memory ? [`${memory} of memory with /tmp (past that, a process is killed and exits with 137)`] : []),
  ]
}

export const sandboxRules: BridgeTool = {
  name: 'sandbox_rules',
  description:
    'Lists what your sandbox may read, write, run and connect to, and its limits. Use it when something is refused or missing.',
  input: z.object({}),
  readOnly: true,
  async run(_input, context) {
    const { spec, desired, plan, lends } = context.agent()
    const { other } = spec.network
    const secrets = bindingsOf(spec, desired.secrets).map(
      ({ name, hosts }) =>
        `Secret ${name}: you hold a placeholder, which works in request headers to ${list(hosts)}`,
    )
    return [
      `Your folder: ${plan.folder}${plan.folderReadOnly ? ' (read-only)' : ''}`,
      ...(plan.worktrees
        ? ["It is this thread's own git worktree. Other threads see only what you commit."]
        : []),
      `Also writable: your home, $TMPDIR or else /tmp, ${list(spec.files.write)}`.replace(/, none$/, ''),
      `Also readable: system programs, ${list(spec.files.read)}`.replace(/, none$/, ''),
      `System programs: ${plan.commands ? `only ${list([...new Set([...plan.commands, 'sh', 'env'])])}, and what your harness needs` : 'all'}`,
      `Limits, where the node can hold them: ${list(describeLimits(spec.limits))}`,
      `Toolchains: ${list(plan.toolchains)}`,
      `Allowed hosts: ${list(allowedHosts(context.agent()))}`,
      `Any other host: ${OTHER_HOSTS[other]}`,
      'Many refused connections within a minute, as in a scan, pause you until a person steps in.',
      `Ports lent on the machine's localhost: ${list(lends.ports)}`,
      `Private network: ${lends.lan ? 'lent' : 'not lent'}`,
      ...secrets,
    ].join('\n')
  },
}
