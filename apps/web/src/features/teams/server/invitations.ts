import { durationMs, durationSchema } from '@paddock/contracts/duration'
import { roleSchema } from '@paddock/contracts/access'
import { PaddockError, messageOf } from '@paddock/contracts/errors'
import { emailSchema } from '@paddock/contracts/names'
import { redact } from '@paddock/contracts/redact'
import type { Invitation, Role } from '@paddock/db/client'
import { z } from 'zod'
import { announce } from '@/platform/announce'
import { audit } from '@/platform/audit'
import { type MemberScope, requirePermission } from '@/platform/authz/authorize'
import { isLoopbackUrl } from '@/platform/config'
import { newToken } from '@/platform/crypto/tokens'
import { fieldError } from '@/platform/field-error'
import { canMail, sendMail } from '@/platform/mail'
import type { RateLimit } from '@/platform/rate-limit'
import { lockTeam } from './lock-team'

const INVITES: RateLimit = { name: 'invite', attempts: 500, minutes: 60 }

/** The mailed link ends in a signature that the inviter's copy lacks, so opening it proves the address. */
export const MAILED = 'mailed invitation'

export const OPEN_INVITATION = { usedAt: null, revokedAt: null } as const

export const inviteSchema = z.object({
  email: emailSchema,
  role: roleSchema.default('member'),
  expires: durationSchema('30d').default('7d'),
})

export interface IssuedInvitation {
  email: string
  role: Role
  /** Shown once. The token is in its fragment, which reaches no proxy's log. */
  url: string
  expiresAt: string
  mailed: boolean
  /** Why a server that sends mail did not send this one. The link works all the same. */
  mailError: string | null
  /** The server's address is a loopback one, so the link opens only on its machine. */
  localOnly: boolean
}

/** Inviting someone again revokes their earlier link. */
export async function invite(
  scope: MemberScope,
  { email, role, expires }: z.infer<typeof inviteSchema>,
): Promise<IssuedInvitation> {
  const { actor, config, teamId } = scope
  if (role === 'owner') requirePermission(actor, 'team.own')
  await scope.limiter.consume(INVITES, actor.id)
  const { token, hash } = newToken('invite')
  const expiresAt = new Date(Date.now() + durationMs(expires))

  const team = await scope.transact(async (tx) => {
    const locked = await lockTeam(tx)
    if ((await tx.db.member.count({ where: { user: { email } } })) > 0)
      throw fieldError('email', `${email} is in the team already.`)
    await tx.db.invitation.updateMany({
      where: { email, ...OPEN_INVITATION },
      data: { revokedAt: new Date() },
    })
    await tx.db.invitation.createMany({
      data: { teamId, email, role, tokenHash: hash, inviterId: actor.id, inviterName: actor.name, expiresAt },
    })
    await audit(tx, 'member.invite', email, { role, expiresAt: expiresAt.toISOString() })
    announce(tx, 'members')
    return locked
  })

  const url = `${config.publicUrl}/invite#${token}`
  const mail = {
    to: email,
    subject: `${actor.name} invited you to ${team.name} on Paddock`,
    text:
      `${actor.name} invited you to join ${team.name} on Paddock, with the role of ${role}.\n\n` +
      `${url}.${scope.cipher.sign(token, MAILED)}\n\n` +
      `The link works once, until ${expiresAt.toUTCString()}.\n`,
  }
  const mailError = canMail(config)
    ? await sendMail(config, mail).then(
        () => null,
        (error: unknown) => redact(messageOf(error)),
      )
    : null
  return {
    email,
    role,
    url,
    expiresAt: expiresAt.toISOString(),
    mailed: canMail(config) && mailError === null,
    mailError,
    localOnly: isLoopbackUrl(config.publicUrl),
  }
}

export interface InvitationView extends Pick<Invitation, 'email' | 'role'> {
  invitedBy: string
  expiresAt: string
  expired: boolean
}

export async function listInvitations({ db }: MemberScope): Promise<InvitationView[]> {
  const open = await db.invitation.findMany({ where: OPEN_INVITATION, orderBy: { email: 'asc' } })
  return open.map(({ email, role, inviterName, expiresAt }) => ({
    email,
    role,
    invitedBy: inviterName,
    expiresAt: expiresAt.toISOString(),
    expired: expiresAt <= new Date(),
  }))
}

export async function revokeInvitation(scope: MemberScope, email: string): Promise<void> {
  await scope.transact(async (tx) => {
    const where = { email, ...OPEN_INVITATION }
    if ((await tx.db.invitation.updateMany({ where, data: { revokedAt: new Date() } })).count === 0) {
      throw new PaddockError(
        'not_found',
        `${email} has no open invitation. \`paddock member invitations\` lists them.`,
      )
    }
    await audit(tx, 'member.revoke_invitation', email)
    announce(tx, 'members')
  })
}
