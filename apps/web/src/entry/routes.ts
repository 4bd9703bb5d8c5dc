import { auditRoutes } from '@/features/audit/server'
import { budgetRoutes } from '@/features/budgets/server'
import { completionRoutes } from '@/features/completions/server'
import { fileRoutes } from '@/features/files/server'
import { gatewayRoutes } from '@/features/gateway/server'
import { nodeRoutes } from '@/features/nodes/server'
import { secretRoutes } from '@/features/secret-delivery/server'
import { threadRoutes } from '@/features/threads/server'
import { usageRoutes } from '@/features/usage/server'
import { type Route, openRoute } from '@/platform/http/routes'
import { apiRoute } from './serve-api'

const healthRoute = openRoute(
  'GET',
  '/healthz',
  'it says only that the database answers',
  async (c, { platform }) => {
    await platform.db.$queryRaw`SELECT 1`
    return c.text('ok\n')
  },
)

export const routes: Route[] = [
  healthRoute,
  apiRoute,
  ...nodeRoutes,
  ...gatewayRoutes,
  ...budgetRoutes,
  ...secretRoutes,
  ...threadRoutes,
  ...fileRoutes,
  ...usageRoutes,
  ...auditRoutes,
  ...completionRoutes,
]
