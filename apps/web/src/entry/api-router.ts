import { accountRouter } from '@/features/accounts/server'
import { agentsRouter } from '@/features/agents/server'
import { approvalsRouter } from '@/features/approvals/server'
import { auditRouter } from '@/features/audit/server'
import { changesRouter } from '@/features/changes/server'
import { filesRouter } from '@/features/files/server'
import { revokeNodeRouter } from '@/features/node-link/server'
import { nodesRouter } from '@/features/nodes/server'
import { providersRouter } from '@/features/providers/server'
import { setupRouter } from '@/features/setup/server'
import { threadsRouter } from '@/features/threads/server'
import { turnsRouter } from '@/features/turns/server'
import { usageRouter } from '@/features/usage/server'
import { mergeRouters, router } from '@/platform/trpc'

/** Served at `/api/trpc`, over HTTP and over WebSocket, to the dashboard and the CLI. */
export const apiRouter = router({
  account: accountRouter,
  agents: agentsRouter,
  approvals: approvalsRouter,
  audit: auditRouter,
  changes: changesRouter,
  files: filesRouter,
  nodes: mergeRouters(nodesRouter, revokeNodeRouter),
  providers: providersRouter,
  setup: setupRouter,
  threads: threadsRouter,
  turns: turnsRouter,
  usage: usageRouter,
})

export type ApiRouter = typeof apiRouter
