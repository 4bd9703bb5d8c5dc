import { PaddockError } from '@paddock/contracts/errors'
import type { NodeActor } from '@/platform/authz/actors'
import { hashToken } from '@/platform/crypto/tokens'
import { bearerToken } from '@/platform/http/bearer'
import type { Route, RouteContext } from '@/platform/http/routes'
import type { Platform } from '@/platform/platform'
import { type Scope, teamScope } from '@/platform/scope'

export type NodeScope = Scope<NodeActor>

export async function authenticateNode(
  platform: Platform,
  credential: string | undefined,
): Promise<NodeScope> {
  const node = await platform.db.node.findUnique({
    where: { credentialHash: hashToken(credential ?? '') },
    select: { id: true, name: true, teamId: true },
  })
  if (!node)
    throw new PaddockError(
      'unauthenticated',
      'The server does not know this node: it was revoked. Join it again.',
    )
  return teamScope(platform, node.teamId, { kind: 'node', id: node.id, name: node.name })
}

export function nodeRoute(
  method: Route['method'],
  path: string,
  handle: (c: RouteContext, scope: NodeScope) => Promise<Response>,
): Route {
  return {
    method,
    path,
    access: 'node',
    handle: async (c, { platform }) =>
      handle(c, await authenticateNode(platform, bearerToken(c.env.incoming.headers))),
  }
}
