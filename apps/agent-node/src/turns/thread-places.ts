import type { NodePaths, ThreadPaths } from '../paths'
import type { ResolvedAgent } from '../reconcile/resolve-agent'

function hasOneSandbox({ harness }: ResolvedAgent): boolean {
  return harness.manifest.capabilities?.oneSandbox ?? false
}

/** Threads with the same key take turns in one sandbox. */
export function sandboxKey(agent: ResolvedAgent, threadId: string): string {
  return hasOneSandbox(agent) ? agent.desired.id : threadId
}

/**
 * A thread's own folders, or the agent's where its threads have to share them. A subscription's home holds a
 * credential, so it goes by its owner: whoever takes the agent over starts signed out. No thread's id holds a dot.
 */
export function threadPlaces(paths: NodePaths, agent: ResolvedAgent, threadId: string): ThreadPaths {
  const { desired, spec } = agent
  const own = paths.thread(desired.id, hasOneSandbox(agent) ? `.all-${spec.harness}` : threadId)
  if (!desired.subscription) return own
  const account = encodeURIComponent(desired.subscription.ownerId)
  return { ...own, home: paths.thread(desired.id, `.account-${spec.harness}-${account}`).home }
}
