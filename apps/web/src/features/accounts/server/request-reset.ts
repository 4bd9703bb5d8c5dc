import { PaddockError } from '@paddock/contracts/errors'
import { audit } from '@/platform/audit'
import type { Visit } from '@/platform/authz/authorize'
import { canMail, sendMail } from '@/platform/mail'
import type { Platform } from '@/platform/platform'
import type { RateLimit } from '@/platform/rate-limit'
import { issueLink } from './account-links'
import { requirePasswordsOn } from './sign-in'

const PER_ADDRESS: RateLimit = { name: 'reset-address', attempts: 20, minutes: 60 }
const PER_EMAIL: RateLimit = { name: 'reset-email', attempts: 5, minutes: 60 }

/** Answers the same, and as fast, whether or not there is such an account. */
export async function requestReset({ platform, address }: Visit, email: string): Promise<void> {
  requirePasswordsOn(platform.config)
  if (!canMail(platform.config)) {
    throw new PaddockError(
      'conflict',
      'This server sends no mail. Ask whoever runs it for a link, from `paddock admin reset-password EMAIL`.',
    )
  }
  await platform.limiter.consume(PER_ADDRESS, address)
  await platform.limiter.consume(PER_EMAIL, email)
  void mailLink(platform, email, address).catch((err: unknown) =>
    platform.log.warn({ err }, 'A password reset could not be mailed. Check PADDOCK_SMTP_URL.'),
  )
}

async function mailLink({ db, config }: Platform, email: string, address: string): Promise<void> {
  const user = await db.user.findUnique({ where: { email }, include: { memberships: true } })
  if (!user) return
  const path = await db.$transaction(async (tx) => {
    const actor = { kind: 'system', name: 'Sign-in page' } as const
    for (const { teamId } of user.memberships) {
      await audit({ db: tx, teamId, actor }, 'account.reset_link', email, { address })
    }
    return issueLink(tx, 'reset', { userId: user.id })
  })
  await sendMail(config, {
    to: email,
    subject: 'Reset your Paddock password',
    text:
      `Open this link within an hour to choose a new password:\n\n${config.publicUrl}${path}\n\n` +
      'If you did not ask for it, you need do nothing. Your password stays as it is.\n',
  })
}
