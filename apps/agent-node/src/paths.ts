import { join } from 'node:path'

export interface AgentPaths {
  /** The agent's folder, when its spec names none. */
  folder: string
  /** Package caches, shared by the agent's threads. */
  cache: string
  log: string
  threads: string
  /** Apart from `threads`, because one that holds work outlives its thread. */
  worktrees: string
}

export interface ThreadPaths {
  /** `$HOME` in the thread's sandbox. */
  home: string
  /** Files sent with the thread's messages. Read-only in the sandbox. */
  attachments: string
}

/** Where a node keeps things. */
export interface NodePaths {
  /** `PADDOCK_HOME`, which no sandbox may see. */
  home: string
  root: string
  identity: string
  lends: string
  /** What the machine's owner has allowed harnesses beyond the sandbox's defaults. */
  needs: string
  /** The installs, a folder for each harness. */
  harnesses: string
  /** The conformance kit's agents, while it runs. */
  checks: string
  store: string
  /** The key and certificate with which the proxy opens TLS. */
  authority: string
  agent: (agentId: string) => AgentPaths
  thread: (agentId: string, threadId: string) => ThreadPaths
}

export function nodePaths(home: string): NodePaths {
  const root = join(home, 'node')
  const agent = (agentId: string): AgentPaths => {
    const base = join(root, 'agents', agentId)
    return {
      folder: join(base, 'folder'),
      cache: join(base, 'cache'),
      log: join(base, 'agent.log'),
      threads: join(base, 'threads'),
      worktrees: join(base, 'worktrees'),
    }
  }
  return {
    home,
    root,
    identity: join(root, 'identity.json'),
    lends: join(root, 'lends.json'),
    needs: join(root, 'needs.json'),
    harnesses: join(root, 'harnesses'),
    checks: join(root, 'checks'),
    store: join(root, 'store.db'),
    authority: join(root, 'authority.pem'),
    agent,
    thread: (agentId, threadId) => {
      const base = join(agent(agentId).threads, threadId)
      return { home: join(base, 'home'), attachments: join(base, 'attachments') }
    },
  }
}
