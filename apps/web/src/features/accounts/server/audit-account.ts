import type { AuditAction } from '@paddock/contracts/audit-actions'
import type { Prisma } from '@paddock/db/client'
import { audit } from '@/platform/audit'

/** A person, and where they are acting from. */
export interface Who {
  userId: string
  address: string
}

/** What happens to an account is the business of every team that it is in. */
export async function auditAccount(
  db: Prisma.TransactionClient,
  { userId, address }: Who,
  action: AuditAction,
  detail: object = {},
): Promise<void> {
  for (const { teamId, role, user } of await db.member.findMany({
    where: { userId },
    include: { user: true },
  })) {
    const actor = { kind: 'member', id: userId, name: user.name, role, address } as const
    await audit({ db, teamId, actor }, action, user.email, detail)
  }
}
