import { accountPaths } from '../harnesses/account-home'
import type { NodePaths, ThreadPaths } from '../paths'
import type { ResolvedAgent } from '../reconcile/resolve-agent'

function hasOneSandbox({ harness }: ResolvedAgent): boolean {
  return harness.manifest.capabilities?.oneSandbox ?? false
}

/** Threads with the same key take turns in one sandbox. */
export function sandboxKey(agent: ResolvedAgent, threadId: string): string {
  return hasOneSandbox(agent) ? agent.desired.id : threadId
}

/** A thread's own folders, or the agent's where its threads have to share them. No thread's id holds a dot. */
export function threadPlaces(paths: NodePaths, agent: ResolvedAgent, threadId: string): ThreadPaths {
  const { desired, spec } = agent
  const own = paths.thread(desired.id, hasOneSandbox(agent) ? `.all-${spec.harness}` : threadId)
  return desired.subscription ? { ...own, home: accountPaths(paths, desired).home } : own
}
