import type { IncomingHttpHeaders } from 'node:http'
import { PaddockError } from '@paddock/contracts/errors'
import { parse as parseCookies } from 'cookie'
import type { Caller } from '@/platform/authz/actors'
import { hashToken } from '@/platform/crypto/tokens'
import { bearerToken } from '@/platform/http/bearer'
import type { Platform } from '@/platform/platform'
import { SESSION_IDLE_MS } from './start-session'

const TOUCH_EVERY_MS = 5 * 60_000

/** Cookies ignore ports, so the port is in the name: two servers on one host do not sign each other out. */
export function cookieName(publicUrl: string, purpose: string): string {
  const { protocol, port } = new URL(publicUrl)
  return `${protocol === 'https:' ? '__Host-' : ''}paddock${port}.${purpose}`
}

export function sessionTokenOf(headers: IncomingHttpHeaders, publicUrl: string): string | undefined {
  return bearerToken(headers) ?? parseCookies(headers.cookie ?? '')[cookieName(publicUrl, 'session')]
}

export async function identify(
  { db }: Platform,
  token: string | undefined,
  address: string,
): Promise<Caller> {
  if (!token) throw new PaddockError('unauthenticated', 'You are not signed in. Sign in first.')
  const now = new Date()
  const session = await db.session.findUnique({
    where: { tokenHash: hashToken(token), expiresAt: { gt: now } },
    include: { user: { include: { memberships: { include: { team: true } } } } },
  })
  if (!session)
    throw new PaddockError('unauthenticated', 'This sign-in has expired or was revoked. Sign in again.')

  if (now.getTime() - session.lastUsedAt.getTime() > TOUCH_EVERY_MS) {
    const expiresAt = new Date(now.getTime() + SESSION_IDLE_MS)
    await db.session.updateMany({
      where: { id: session.id },
      data: { lastUsedAt: now, expiresAt, address: address || undefined },
    })
  }
  const { id, name, email, memberships } = session.user
  const member = memberships.find(({ teamId }) => teamId === session.teamId)
  return {
    sessionId: session.id,
    address,
    user: { id, name, email },
    team: member ? { id: member.teamId, name: member.team.name, role: member.role } : null,
  }
}
