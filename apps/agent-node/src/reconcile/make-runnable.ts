import { needsOf } from '@paddock/plugin-kit/harness'
import type { Installs } from '../harnesses/installs'
import { askOwner, questionFor, readAllowedNeeds } from '../harnesses/needs'
import type { NodePaths } from '../paths'
import type { ResolvedAgent, RunnableAgent } from './resolve-agent'

/** Installs the agent's harness if need be. Nothing of a harness runs before its needs are allowed. */
export async function toRunnable(
  paths: NodePaths,
  installs: Installs,
  agent: ResolvedAgent,
): Promise<RunnableAgent> {
  if (agent.question) await askOwner(paths, agent.question)
  const installed = await installs.ensure(agent.harness)
  // After a failed upgrade, the needs that count are also the earlier version's.
  const question =
    needsOf(installed.harness.manifest).length > 0 &&
    questionFor(installed.harness, await readAllowedNeeds(paths))
  if (question) await askOwner(paths, question)
  return { ...agent, harness: installed.harness, installed }
}
