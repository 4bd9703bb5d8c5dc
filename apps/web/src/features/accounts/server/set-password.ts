import { isPaddockError } from '@paddock/contracts/errors'
import type { Prisma } from '@paddock/db/client'
import type { Caller } from '@/platform/authz/actors'
import { fieldError } from '@/platform/field-error'
import type { Platform } from '@/platform/platform'
import { checkLink, spendLink } from './account-links'
import { auditAccount } from './audit-account'
import { checkPassword } from './check-password'
import { accountChannel } from './end-sessions'
import { hashPassword } from './password'

interface Change {
  userId: string
  address: string
  password: string
  /** The one sign-in that survives. */
  keepSession?: string
  first?: (tx: Prisma.TransactionClient) => Promise<void>
}

async function setPassword({ db, bus }: Platform, change: Change): Promise<{ email: string }> {
  const { userId } = change
  const passwordHash = await hashPassword(change.password)
  const { email } = await db.$transaction(async (tx) => {
    await change.first?.(tx)
    await tx.session.deleteMany({ where: { userId, id: { not: change.keepSession } } })
    await tx.deviceLogin.deleteMany({ where: { userId } })
    await auditAccount(tx, change, 'account.set_password')
    return tx.user.update({ where: { id: userId }, data: { passwordHash } })
  })
  bus.publish(accountChannel(userId), 'changed')
  return { email }
}

export async function changePassword(
  platform: Platform,
  { user, address, sessionId }: Caller,
  { current, password }: { current: string; password: string },
): Promise<void> {
  await checkPassword(platform, { email: user.email, password: current, address }).catch((error: unknown) => {
    if (!isPaddockError(error) || error.code !== 'unauthenticated') throw error
    throw fieldError('current', 'That is not your current password.')
  })
  await setPassword(platform, { userId: user.id, address, password, keepSession: sessionId })
}

export async function resetPassword(
  platform: Platform,
  address: string,
  { token, password }: { token: string; password: string },
): Promise<{ email: string }> {
  const link = await checkLink(platform.db, 'reset', token)
  return setPassword(platform, {
    userId: link.userId ?? '',
    address,
    password,
    first: (tx) => spendLink(tx, link),
  })
}
