import type { Installs } from '../harnesses/installs'
import { askOwner } from '../harnesses/needs'
import type { NodePaths } from '../paths'
import { type ResolvedAgent, type RunnableAgent, resolveAgent } from './resolve-agent'

/** Installs the agent's harness if need be. An agent gets no harness whose needs are not allowed. */
export async function toRunnable(
  paths: NodePaths,
  installs: Installs,
  wanted: ResolvedAgent,
): Promise<RunnableAgent> {
  if (wanted.question) await askOwner(paths, wanted.question)
  const installed = await installs.ensure(wanted.harness)
  // Until an upgrade has worked, the needs that count are the earlier version's.
  const isEarlier = installed.harness.manifest.version !== wanted.harness.manifest.version
  const agent = isEarlier ? await resolveAgent(paths, wanted.desired, installed.harness) : wanted
  if (agent.question) await askOwner(paths, agent.question)
  return { ...agent, installed }
}
