import type { Member, Prisma, User } from '@paddock/db/client'
import { openInbox } from '@/platform/bus/inbox'
import type { Platform } from '@/platform/platform'
import { OWNER_CHANNEL } from './create-owner'

export type Owner = Member & { user: User }

export function findFirstOwner(db: Prisma.TransactionClient, email?: string): Promise<Owner | null> {
  return db.member.findFirst({
    where: { role: 'owner', user: { email } },
    orderBy: { createdAt: 'asc' },
    include: { user: true },
  })
}

/** Null only if `signal` aborts first. */
export async function waitForOwner({ db, bus }: Platform, signal: AbortSignal): Promise<Owner | null> {
  const found = new AbortController()
  const inbox = await openInbox(bus, OWNER_CHANNEL, {
    signal: AbortSignal.any([signal, found.signal]),
    recheckMs: 5000,
  })
  let owner = await findFirstOwner(db)
  while (!owner && (await inbox.next())) owner = await findFirstOwner(db)
  found.abort()
  return owner
}
