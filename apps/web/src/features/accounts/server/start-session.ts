import { storableText } from '@paddock/contracts/storable'
import type { Prisma, SessionKind } from '@paddock/db/client'
import { newToken } from '@/platform/crypto/tokens'
import { auditAccount } from './audit-account'

/** A sign-in ends after this long without use. */
export const SESSION_IDLE_MS = 30 * 86_400_000

export interface Client {
  kind: SessionKind
  /** What the list of sign-ins shows: a browser's user agent, or the CLI's machine. */
  label: string
  address: string
}

/** Returns the token, which is kept nowhere. Without `teamId`, the sign-in acts in the user's first team. */
export async function startSession(
  db: Prisma.TransactionClient,
  { userId, teamId, method }: { userId: string; teamId?: string | null; method: string },
  { kind, label, address }: Client,
): Promise<string> {
  const { token, hash } = newToken(kind)
  const first = await db.member.findFirst({ where: { userId }, orderBy: { createdAt: 'asc' } })
  await db.session.create({
    data: {
      kind,
      tokenHash: hash,
      userId,
      teamId: teamId ?? first?.teamId,
      label: storableText(label.slice(0, 300)),
      address,
      expiresAt: new Date(Date.now() + SESSION_IDLE_MS),
    },
  })
  await auditAccount(db, { userId, address }, 'account.sign_in', { kind, method })
  return token
}
