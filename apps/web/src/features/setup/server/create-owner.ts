import { PaddockError } from '@paddock/contracts/errors'
import { emailSchema, labelSchema } from '@paddock/contracts/names'
import type { AccountLink } from '@paddock/db/client'
import { z } from 'zod'
import { hashPassword, passwordSchema, spendLink } from '@/features/accounts/server'
import { audit } from '@/platform/audit'
import type { Platform } from '@/platform/platform'

export const OWNER_CHANNEL = 'owner-created'

export const ownerSchema = z.object({
  email: emailSchema,
  password: passwordSchema,
  name: labelSchema.optional(),
  team: labelSchema.default('My team'),
})

/** Makes the first account and its team. Of any number of attempts, on any number of servers, one succeeds. */
export async function createOwner(
  { db, bus }: Platform,
  owner: z.infer<typeof ownerSchema>,
  link?: AccountLink,
): Promise<void> {
  const passwordHash = await hashPassword(owner.password)
  await db.$transaction(async (tx) => {
    await tx.$executeRaw`SELECT 1 FROM "Installation" FOR UPDATE`
    if ((await tx.user.count()) > 0)
      throw new PaddockError('conflict', 'This server has an owner already. Sign in.')
    if (link) await spendLink(tx, link)

    const { email } = owner
    const name = owner.name ?? email.slice(0, email.indexOf('@'))
    const user = await tx.user.create({ data: { email, name, passwordHash } })
    const team = await tx.team.create({
      data: { name: owner.team, members: { create: { userId: user.id, role: 'owner' } } },
    })
    await audit(
      { db: tx, teamId: team.id, actor: { kind: 'system', name: 'Set-up' } },
      'team.create',
      team.name,
      { email },
    )
  })
  bus.publish(OWNER_CHANNEL, 'created')
}
