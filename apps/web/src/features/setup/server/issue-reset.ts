import { PaddockError } from '@paddock/contracts/errors'
import { emailSchema } from '@paddock/contracts/names'
import type { PrismaClient, User } from '@paddock/db/client'
import { issueLink } from '@/features/accounts/server'
import { audit } from '@/platform/audit'
import { findFirstOwner } from './first-owner'

export interface ResetRequest {
  /** Left out: the first owner. */
  email?: string
  ownersOnly: boolean
  /** The link also turns two-factor sign-in off. */
  clearsTotp: boolean
}

async function findAccount(db: PrismaClient, { email: given, ownersOnly }: ResetRequest): Promise<User> {
  const email = given === undefined ? undefined : (emailSchema.safeParse(given).data ?? '')
  const user =
    ownersOnly || email === undefined
      ? (await findFirstOwner(db, email))?.user
      : await db.user.findUnique({ where: { email } })
  if (user) return user
  if (given === undefined)
    throw new PaddockError(
      'not_found',
      'There is no owner yet. Start the server, and open the link that it prints.',
    )
  throw new PaddockError(
    'not_found',
    ownersOnly
      ? `No owner has the email ${given}. Leave it out to reset the first owner.`
      : `No account has the email ${given}. Check it against \`paddock member list\`.`,
  )
}

/**
 * For whoever can reach the database: the path of a link that sets a password. No admin gets one through
 * the API, since an account can reach further than its admins do: into private threads, and other teams.
 */
export async function issueReset(
  db: PrismaClient,
  request: ResetRequest,
): Promise<{ email: string; path: string }> {
  const { id: userId, email } = await findAccount(db, request)
  const { clearsTotp } = request
  return db.$transaction(async (tx) => {
    const actor = { kind: 'system', name: 'Console' } as const
    for (const { teamId } of await tx.member.findMany({ where: { userId } })) {
      await audit({ db: tx, teamId, actor }, 'account.reset_link', email, { clearsTotp })
    }
    return { email, path: await issueLink(tx, 'reset', { userId, clearsTotp }) }
  })
}
