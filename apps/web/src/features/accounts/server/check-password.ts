import { PaddockError, isPaddockError } from '@paddock/contracts/errors'
import { emailSchema } from '@paddock/contracts/names'
import type { User } from '@paddock/db/client'
import type { Caller } from '@/platform/authz/actors'
import { fieldError } from '@/platform/field-error'
import type { Platform } from '@/platform/platform'
import type { RateLimit } from '@/platform/rate-limit'
import { auditAccount } from './audit-account'
import { verifyPassword } from './password'

// The tight limit is per account *and* address, so that a stranger's guesses do not lock its owner out.
const PER_PAIR: RateLimit = { name: 'password-pair', attempts: 10, minutes: 15 }
const PER_ADDRESS: RateLimit = { name: 'password-address', attempts: 50, minutes: 15 }
const PER_ACCOUNT: RateLimit = { name: 'password-account', attempts: 200, minutes: 60 }

/** The user whose password this is. Only failures count towards the limits. */
export async function checkPassword(
  { db, limiter }: Platform,
  attempt: { email: string; password: string; address: string },
): Promise<User> {
  const { address, password } = attempt
  const email = emailSchema.safeParse(attempt.email).data ?? ''
  // Counted before the slow hash, so that a burst of guesses cannot all slip in together.
  const refunds = [
    await limiter.consume(PER_ADDRESS, address),
    await limiter.consume(PER_PAIR, `${email} ${address}`),
    await limiter.consume(PER_ACCOUNT, email),
  ]
  const user = await db.user.findUnique({ where: { email } })
  if ((await verifyPassword(password, user?.passwordHash)) && user) {
    await Promise.all(refunds.map((refund) => refund()))
    return user
  }
  if (user) await auditAccount(db, { userId: user.id, address }, 'account.wrong_password')
  throw new PaddockError('unauthenticated', 'The email or the password is wrong. Check both and try again.')
}

/** For a change to an account, which someone who only found it signed in must not be able to make. */
export async function confirmPassword(
  platform: Platform,
  { user, address }: Caller,
  password: string,
  field: string,
): Promise<void> {
  await checkPassword(platform, { email: user.email, password, address }).catch((error: unknown) => {
    if (!isPaddockError(error) || error.code !== 'unauthenticated') throw error
    throw fieldError(field, 'That is not your current password.')
  })
}
