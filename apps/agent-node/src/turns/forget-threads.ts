import { dirname } from 'node:path'
import { messageOf } from '@paddock/contracts/errors'
import type { Sandbox } from '@paddock/plugin-kit/sandbox'
import { writeAgentLog } from '../agent-log'
import type { Uplink } from '../link/uplink'
import type { NodePaths } from '../paths'
import type { Reconciler } from '../reconcile/reconciler'
import { removeTree } from '../remove-tree'
import type { AgentPlan } from '../sandbox/plan-agent'
import type { ForgottenThreads, ThreadKey } from '../store/forgotten-threads'
import { removeWorktree } from '../worktrees/remove-worktree'

export interface Forgetter {
  /** Returns once the request is on disk. The work goes on behind it. */
  forget: (thread: ThreadKey) => void
  close: () => Promise<void>
}

interface Parts {
  paths: NodePaths
  sandbox: Sandbox
  uplink: Uplink
  forgotten: ForgottenThreads
  agents: Pick<Reconciler, 'standingOf' | 'resolve'>
  /** Ends the thread's turns and its sandbox. */
  endThread: (threadId: string) => Promise<void>
}

/** Clears away what the node keeps of deleted threads. Every step is safe to repeat. */
export function createForgetter(parts: Parts): Forgetter {
  const { paths, forgotten, agents } = parts
  const closing = new AbortController()
  const { signal } = closing
  const underWay = new Map<string, Promise<void>>()

  async function clearAway({ agentId, threadId }: ThreadKey): Promise<void> {
    await parts.endThread(threadId)
    await removeTree(dirname(paths.thread(agentId, threadId).home))
    const plan = async (): Promise<AgentPlan> => {
      if ((await agents.standingOf(agentId, signal)).state === 'removed')
        throw new Error('Its agent is no longer on this node.')
      return (await agents.resolve(agentId)).plan
    }
    const log = (line: string): void => writeAgentLog(paths, agentId, line)
    await removeWorktree(parts.sandbox, { paths, agentId, threadId, plan, log, signal })
    await parts.uplink.drained(signal)
    forgotten.erase(threadId)
  }

  function start(thread: ThreadKey): void {
    if (underWay.has(thread.threadId)) return
    const work = clearAway(thread).catch((error: unknown) => {
      if (signal.aborted) return
      const text = `A deleted thread could not be cleared away (${messageOf(error)}). The node's next start tries again.`
      writeAgentLog(paths, thread.agentId, text)
    })
    underWay.set(
      thread.threadId,
      work.finally(() => underWay.delete(thread.threadId)),
    )
  }

  forgotten.list().forEach(start)
  return {
    forget(thread) {
      forgotten.add(thread)
      start(thread)
    },
    async close() {
      closing.abort()
      await Promise.all(underWay.values())
    },
  }
}
