import type { SsoRefusal } from '@paddock/contracts/access'
import { emailSchema, labelSchema } from '@paddock/contracts/names'
import type { Prisma, User } from '@paddock/db/client'
import { type Client, auditAccount, startSession } from '@/features/accounts/server'
import { OPEN_INVITATION, joinTeam, spendInvitation } from '@/features/teams/server'
import { announce } from '@/platform/announce'
import type { Platform } from '@/platform/platform'
import type { Vouched } from './providers'

type Db = Prisma.TransactionClient

/** Signs in the account that a provider's person is, links them to one by a verified email, or makes them one. */
export async function signInVouched(
  platform: Platform,
  vouched: Vouched,
  client: Client,
): Promise<{ token: string } | { refusal: SsoRefusal }> {
  const domains = platform.config.settings.PADDOCK_SSO_DOMAINS
  const verified = vouched.verifiedEmails.flatMap((email) => emailSchema.safeParse(email).data ?? [])
  const emails = verified.filter(
    (email) => domains.length === 0 || domains.includes(email.split('@')[1] ?? ''),
  )
  if (emails.length === 0) return { refusal: verified.length === 0 ? 'unverified' : 'domain' }

  const { issuer, id: subject } = vouched
  const { address } = client
  const outcome = await platform.db.$transaction(async (tx) => {
    const known = await tx.identity.findUnique({ where: { issuer_subject: { issuer, subject } } })
    let userId = known?.userId
    if (!userId) {
      const accounts = await tx.user.findMany({
        where: { email: { in: emails } },
        include: { identities: true },
      })
      const account = accounts.toSorted((a, b) => emails.indexOf(a.email) - emails.indexOf(b.email))[0]
      // An address that its provider has handed to a new person does not bring the old one's account with it.
      if (account?.identities.some((identity) => identity.issuer === issuer))
        return { refusal: 'taken' } as const
      userId = (account ?? (await admitNewcomer(tx, { ...vouched, emails, address }, domains.length > 0)))?.id
      if (!userId) return { refusal: 'uninvited' } as const
      await tx.identity.create({ data: { issuer, subject, userId } })
      await auditAccount(tx, { userId, address }, 'account.link_identity', { issuer })
    }
    const joined = known ? [] : await tx.member.findMany({ where: { userId } })
    return { token: await startSession(tx, { userId, method: issuer }, client), joined }
  })
  for (const { teamId } of outcome.joined ?? []) announce({ ...platform, teamId }, 'members')
  return outcome
}

/** Makes an account only for someone who has a team to join: by invitation, or by their domain. */
async function admitNewcomer(
  tx: Db,
  { emails, name, address }: { emails: string[]; name?: string | null; address: string },
  hasDomains: boolean,
): Promise<User | null> {
  const invitations = await tx.invitation.findMany({
    where: { email: { in: emails }, ...OPEN_INVITATION, expiresAt: { gt: new Date() } },
    orderBy: { createdAt: 'asc' },
  })
  const openTeams = hasDomains ? await tx.team.findMany({ where: { ssoRole: { not: null } } }) : []
  const email = invitations[0]?.email ?? emails[0]
  if (!email || invitations.length + openTeams.length === 0) return null

  const user = await tx.user.create({
    data: { email, name: labelSchema.safeParse(name).data ?? email.slice(0, email.indexOf('@')) },
  })
  for (const invitation of invitations) await spendInvitation(tx, invitation, user, address)
  for (const { id: teamId, ssoRole: role } of openTeams) {
    if (role) await joinTeam(tx, user, { teamId, role, address, through: 'an allowed domain' })
  }
  await auditAccount(tx, { userId: user.id, address }, 'account.create')
  return user
}
