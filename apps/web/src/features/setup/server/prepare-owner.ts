import { PaddockError, isPaddockError } from '@paddock/contracts/errors'
import { issueLink } from '@/features/accounts/server'
import type { Platform } from '@/platform/platform'
import { createOwner, ownerSchema } from './create-owner'

/** At start: with no owner yet, makes one from the settings, or else returns the link that does. */
export async function prepareOwner(platform: Platform): Promise<string | null> {
  if ((await platform.db.user.count()) > 0) return null
  const { publicUrl, settings } = platform.config
  const { PADDOCK_OWNER_EMAIL: email, PADDOCK_OWNER_PASSWORD: password } = settings
  if (!email && !password) return publicUrl + (await issueLink(platform.db, 'setup'))

  const owner = ownerSchema.safeParse({ email: email ?? '', password: password ?? '' })
  if (!owner.success) {
    const faults = owner.error.issues.map(
      ({ path, message }) => `PADDOCK_OWNER_${path.join('').toUpperCase()}: ${message}`,
    )
    throw new PaddockError('invalid', faults.join('\n'))
  }
  await createOwner(platform, owner.data).catch((error: unknown) => {
    // Another server, started with the same settings, got there first.
    if (!isPaddockError(error) || error.code !== 'conflict') throw error
  })
  return null
}
