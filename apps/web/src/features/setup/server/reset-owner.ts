import { PaddockError } from '@paddock/contracts/errors'
import { emailSchema } from '@paddock/contracts/names'
import type { PrismaClient } from '@paddock/db/client'
import { issueLink } from '@/features/accounts/server'
import { audit } from '@/platform/audit'
import { findFirstOwner } from './first-owner'

/** For whoever can reach the database: the path of a link that sets an owner's password. */
export async function issueOwnerReset(
  db: PrismaClient,
  email?: string,
): Promise<{ email: string; path: string }> {
  const owner = await findFirstOwner(
    db,
    email === undefined ? undefined : (emailSchema.safeParse(email).data ?? ''),
  )
  if (!owner) {
    throw new PaddockError(
      'not_found',
      email
        ? `No owner has the email ${email}. Leave it out to reset the first owner.`
        : 'There is no owner yet. Start the server, and open the link that it prints.',
    )
  }
  const { teamId, user } = owner
  return db.$transaction(async (tx) => {
    await audit(
      { db: tx, teamId, actor: { kind: 'system', name: 'Console' } },
      'account.reset_link',
      user.email,
    )
    return { email: user.email, path: await issueLink(tx, 'reset', user.id) }
  })
}
