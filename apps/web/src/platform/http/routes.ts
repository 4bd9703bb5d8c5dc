import type { HttpBindings } from '@hono/node-server'
import type { Context } from 'hono'
import { type Access, type MemberScope, type Visit, authorize } from '../authz/authorize'
import type { Permission } from '../authz/permissions'

export type RouteContext = Context<{ Bindings: HttpBindings }>

/** A plain HTTP route, for what tRPC does not carry: files, streams and other people's formats. */
export interface Route {
  method: 'GET' | 'POST' | 'PUT' | 'ALL'
  path: string
  access: Access
  handle: (c: RouteContext, visit: Visit) => Response | Promise<Response>
}

export function memberRoute(
  method: Route['method'],
  path: string,
  permission: Permission,
  handle: (c: RouteContext, scope: MemberScope) => Promise<Response>,
): Route {
  return {
    method,
    path,
    access: permission,
    handle: async (c, visit) => handle(c, await authorize(visit, permission)),
  }
}

/** For anyone at all. `reason` says why that is safe. */
export function openRoute(
  method: Route['method'],
  path: string,
  reason: string,
  handle: Route['handle'],
): Route {
  return { method, path, access: { open: reason }, handle }
}
