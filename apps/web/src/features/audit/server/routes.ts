import { z } from 'zod'
import { audit } from '@/platform/audit'
import { allPages } from '@/platform/db/page'
import { csv, download, jsonLines } from '@/platform/http/download'
import { type Route, memberRoute } from '@/platform/http/routes'
import { auditFilterSchema, auditWhere, listEntries } from './list-entries'

const exportSchema = auditFilterSchema.extend({ format: z.enum(['csv', 'jsonl']).default('csv') })

export const auditRoutes: Route[] = [
  memberRoute('GET', '/api/audit/export', 'audit.read', async (c, scope) => {
    const query = exportSchema.parse(c.req.query())
    const where = await auditWhere(scope, query)
    await audit(scope, 'audit.export', 'audit log', query)
    const pages = allPages((page) => listEntries(scope, where, page))
    if (query.format === 'jsonl') return download('audit.jsonl', 'application/jsonl', jsonLines(pages))
    const columns = [
      'at',
      'actor',
      'actorKind',
      'actorId',
      'address',
      'action',
      'target',
      'detail',
      'id',
    ] as const
    return download('audit.csv', 'text/csv', csv([...columns], pages))
  }),
]
