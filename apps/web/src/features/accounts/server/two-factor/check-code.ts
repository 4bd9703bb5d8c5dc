import { CODE_NEEDED } from '@paddock/contracts/access'
import { PaddockError } from '@paddock/contracts/errors'
import type { User } from '@paddock/db/client'
import type { Platform } from '@/platform/platform'
import type { RateLimit } from '@/platform/rate-limit'
import { auditAccount } from '../audit-account'
import { hashRecoveryCode, stepOf } from './totp'

/** Per account, wherever the guesses come from. Only someone who has the password gets to make one. */
const GUESSES: RateLimit = { name: 'two-factor', attempts: 10, minutes: 15 }

function refusal(message: string): PaddockError {
  return new PaddockError('forbidden', message, { issues: [{ path: 'code', message }] })
}

/** Spends an authenticator's code or a recovery code. Of two uses of one code at once, one succeeds. */
export async function checkCode(
  platform: Platform,
  user: User,
  code: string | undefined,
  address: string,
): Promise<void> {
  if (!code?.trim()) throw refusal(CODE_NEEDED)
  const refund = await platform.limiter.consume(GUESSES, user.id)
  const step = stepOf(platform.cipher, user.id, user.sealedTotp ?? '', code)
  const isGood =
    step === null
      ? await spendRecoveryCode(platform, user.id, code, address)
      : await spendStep(platform, user.id, step)
  if (isGood) return refund()

  await auditAccount(platform.db, { userId: user.id, address }, 'account.wrong_code')
  throw refusal(
    step === null
      ? 'That code is wrong, or was a recovery code that has been used. Check your device’s clock, and try again.'
      : 'That code has been used. Wait for the next one.',
  )
}

async function spendStep({ db }: Platform, id: string, step: number): Promise<boolean> {
  return (
    (await db.user.updateMany({ where: { id, totpStep: { lt: step } }, data: { totpStep: step } })).count > 0
  )
}

function spendRecoveryCode(
  { db }: Platform,
  userId: string,
  code: string,
  address: string,
): Promise<boolean> {
  const hash = hashRecoveryCode(code)
  return db.$transaction(async (tx) => {
    const spent = await tx.$executeRaw`
      UPDATE "User" SET "recoveryHashes" = array_remove("recoveryHashes", ${hash})
      WHERE id = ${userId} AND ${hash} = ANY("recoveryHashes")`
    if (spent > 0) await auditAccount(tx, { userId, address }, 'account.use_recovery_code')
    return spent > 0
  })
}
