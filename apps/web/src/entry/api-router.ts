import { accountRouter } from '@/features/accounts/server'
import { agentsRouter } from '@/features/agents/server'
import { approvalsRouter } from '@/features/approvals/server'
import { auditRouter } from '@/features/audit/server'
import { budgetsRouter } from '@/features/budgets/server'
import { changesRouter } from '@/features/changes/server'
import { haltsRouter, setPolicyRouter } from '@/features/controls/server'
import { filesRouter } from '@/features/files/server'
import { harnessesRouter } from '@/features/harnesses/server'
import { revokeNodeRouter } from '@/features/node-link/server'
import { nodesRouter } from '@/features/nodes/server'
import { offboardingRouter } from '@/features/offboarding/server'
import { pricesRouter, providersRouter } from '@/features/providers/server'
import { setSecretRouter } from '@/features/secret-delivery/server'
import { secretsRouter } from '@/features/secrets/server'
import { setupRouter } from '@/features/setup/server'
import { sharingRouter } from '@/features/sharing/server'
import { ssoRouter } from '@/features/sso/server'
import { invitationRouter, membersRouter, teamsRouter, tokensRouter } from '@/features/teams/server'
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
  budgets: budgetsRouter,
  changes: changesRouter,
  files: filesRouter,
  halts: haltsRouter,
  harnesses: harnessesRouter,
  invitation: invitationRouter,
  members: mergeRouters(membersRouter, offboardingRouter),
  nodes: mergeRouters(nodesRouter, revokeNodeRouter),
  prices: pricesRouter,
  providers: providersRouter,
  secrets: mergeRouters(secretsRouter, setSecretRouter),
  setup: setupRouter,
  sharing: sharingRouter,
  sso: ssoRouter,
  teams: mergeRouters(teamsRouter, setPolicyRouter),
  threads: threadsRouter,
  tokens: tokensRouter,
  turns: turnsRouter,
  usage: usageRouter,
})

export type ApiRouter = typeof apiRouter
