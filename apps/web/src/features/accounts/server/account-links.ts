import { PaddockError } from '@paddock/contracts/errors'
import type { AccountLink, AccountLinkKind, Prisma } from '@paddock/db/client'
import { hashToken, newToken } from '@/platform/crypto/tokens'

const LINKS: Record<AccountLinkKind, { page: string; hours: number; again: string }> = {
  setup: {
    page: '/setup',
    hours: 24,
    again: 'Restart the server; it prints a new one until there is an owner.',
  },
  reset: {
    page: '/reset',
    hours: 1,
    again: 'Ask for a new one on the sign-in page, or with `paddock admin reset-password` on the server.',
  },
}

/** Returns a path. The token is in its fragment, which reaches no proxy's log and no Referer. */
export async function issueLink(
  db: Prisma.TransactionClient,
  kind: AccountLinkKind,
  account: { userId?: string; clearsTotp?: boolean } = {},
): Promise<string> {
  const { token, hash } = newToken(kind)
  const expiresAt = new Date(Date.now() + LINKS[kind].hours * 3_600_000)
  await db.accountLink.create({ data: { kind, tokenHash: hash, ...account, expiresAt } })
  return `${LINKS[kind].page}#${token}`
}

export async function checkLink(
  db: Prisma.TransactionClient,
  kind: AccountLinkKind,
  token: string,
): Promise<AccountLink> {
  const link = await db.accountLink.findUnique({ where: { tokenHash: hashToken(token), kind } })
  if (!link) throw refusal(kind, 'is not one that this server made, or was copied only in part')
  if (link.usedAt) throw refusal(kind, 'has been used')
  if (link.expiresAt < new Date()) throw refusal(kind, 'has expired')
  return link
}

/** Spends the link, and every other of its kind for the same account. Of two at once, one wins. */
export async function spendLink(
  tx: Prisma.TransactionClient,
  { id, kind, userId }: AccountLink,
): Promise<void> {
  const spent = await tx.accountLink.updateManyAndReturn({
    where: { kind, userId, usedAt: null },
    data: { usedAt: new Date() },
  })
  if (!spent.some((link) => link.id === id)) throw refusal(kind, 'has been used')
}

function refusal(kind: AccountLinkKind, fault: string): PaddockError {
  return new PaddockError('forbidden', `This link ${fault}. ${LINKS[kind].again}`)
}
