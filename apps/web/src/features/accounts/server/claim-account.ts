import type { Prisma } from '@paddock/db/client'
import { type Who, auditAccount } from './audit-account'
import { NO_TWO_FACTOR } from './two-factor/totp'

/**
 * The holder of an address has come for an account that someone made under it without proof. That may have been
 * its inviter, so every way in that they could have left themselves goes.
 */
export async function claimAccount(tx: Prisma.TransactionClient, who: Who): Promise<void> {
  const where = { userId: who.userId }
  await tx.user.update({
    where: { id: who.userId },
    data: { emailUnproven: false, passwordHash: null, ...NO_TWO_FACTOR },
  })
  await tx.session.deleteMany({ where })
  await tx.deviceLogin.deleteMany({ where })
  await tx.apiToken.updateMany({ where: { ...where, revokedAt: null }, data: { revokedAt: new Date() } })
  await tx.joinToken.deleteMany({ where: { ownerId: who.userId, usedAt: null } })
  await auditAccount(tx, who, 'account.claim')
}
