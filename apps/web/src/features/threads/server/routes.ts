import { PaddockError } from '@paddock/contracts/errors'
import { idSchema } from '@paddock/contracts/names'
import { NODE_PATHS } from '@paddock/contracts/protocol/handshake'
import { z } from 'zod'
import { type NodeScope, nodeRoute } from '@/features/nodes/server'
import { type Route, type RouteContext, memberRoute } from '@/platform/http/routes'
import { receiveAttachment, serveAttachment } from './attachments'
import { exportThread } from './export-thread'
import { OPEN_STATES, openTo } from './find-thread'

const idIn = (c: RouteContext): string => idSchema.parse(c.req.param('id'))

/** A node reaches only the files of a thread in which it has a turn to run. */
async function threadOfTurn(c: RouteContext, { db, actor }: NodeScope): Promise<{ threadId: string }> {
  const turn = await db.turn.findFirst({
    where: { id: idSchema.parse(c.req.query('turn')), nodeId: actor.id, state: { in: OPEN_STATES } },
    select: { threadId: true },
  })
  if (turn) return turn
  throw new PaddockError('not_found', 'This node has no such open turn.')
}

export const threadRoutes: Route[] = [
  memberRoute('POST', '/api/attachments', 'agent.talk', async (c, scope) =>
    c.json(await receiveAttachment(c, scope, { ownerId: scope.actor.id })),
  ),
  memberRoute('GET', '/api/attachments/:id', 'agent.read', async (c, scope) => {
    const { db, actor } = scope
    const { threadId } = (await db.attachment.findUnique({ where: { id: idIn(c) } })) ?? {}
    const mayOpen = threadId && (await db.thread.count({ where: { id: threadId, ...openTo(actor.id) } })) > 0
    return serveAttachment(c, scope, { id: idIn(c), ...(!mayOpen && { threadId: null, ownerId: actor.id }) })
  }),

  memberRoute('GET', '/api/threads/:id/export', 'agent.read', (c, scope) =>
    exportThread(scope, idIn(c), z.enum(['md', 'json']).default('md').parse(c.req.query('format'))),
  ),
  nodeRoute('POST', NODE_PATHS.attachments, async (c, scope) =>
    c.json(await receiveAttachment(c, scope, await threadOfTurn(c, scope))),
  ),
  nodeRoute('GET', `${NODE_PATHS.attachments}/:id`, async (c, scope) =>
    serveAttachment(c, scope, { id: idIn(c), ...(await threadOfTurn(c, scope)) }),
  ),
]
