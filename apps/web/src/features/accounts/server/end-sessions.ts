import type { Prisma } from '@paddock/db/client'
import type { Platform } from '@/platform/platform'
import { auditAccount } from './audit-account'

/** Tells a person's open sockets to check that their sign-in still holds. */
export function accountChannel(userId: string): string {
  return `account:${userId}`
}

/** Ends the matching sign-ins of one person, and closes their sockets. Returns how many there were. */
export async function endSessions(
  { db, bus }: Platform,
  who: { userId: string; address: string },
  which: Prisma.SessionWhereInput,
): Promise<number> {
  const ended = await db.$transaction(async (tx) => {
    const { count } = await tx.session.deleteMany({ where: { ...which, userId: who.userId } })
    if (count > 0) await auditAccount(tx, who, 'account.sign_out', { count })
    return count
  })
  bus.publish(accountChannel(who.userId), 'changed')
  return ended
}
