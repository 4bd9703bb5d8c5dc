import { auditActionsIn } from '@paddock/contracts/audit-actions'
import { emailSchema, idSchema } from '@paddock/contracts/names'
import { storableText } from '@paddock/contracts/storable'
import type { Prisma } from '@paddock/db/client'
import { z } from 'zod'
import { findPerson } from '@/features/teams/server'
import { DAY_MS } from '@/features/usage/server'
import { fromJson } from '@/platform/db/json'
import { type Page, type PageRequest, olderThan, toPage } from '@/platform/db/page'
import type { Scope } from '@/platform/scope'

const moment = z.union(
  [z.iso.date(), z.iso.datetime({ offset: true })],
  'Write 2026-01-31, or 2026-01-31T09:00:00Z.',
)

export const auditFilterSchema = z.object({
  /** One action, such as `secret.use`, or an area, such as `secret`. */
  action: z
    .string()
    .trim()
    .toLowerCase()
    .refine(
      (name) => auditActionsIn(name).length > 0,
      'That is no action or area. `paddock audit actions` lists them.',
    )
    .optional(),
  /** A member's email, present or former, or an entry's `actorId`. */
  actor: z.union([emailSchema, idSchema], 'Give an email.').optional(),
  /** The name of what was acted on, exactly. */
  target: z.string().trim().max(300).transform(storableText).optional(),
  /** Both included. A date is a whole UTC day. */
  from: moment.optional(),
  to: moment.optional(),
})
type AuditFilter = z.infer<typeof auditFilterSchema>

export interface AuditView {
  id: string
  at: string
  actor: string
  actorKind: string
  actorId: string | null
  address: string | null
  action: string
  target: string
  detail: Record<string, unknown>
}

export async function auditWhere(
  scope: Scope,
  { action, actor, target, from, to }: AuditFilter,
): Promise<Prisma.AuditEntryWhereInput> {
  const actions = action ? auditActionsIn(action) : undefined
  return {
    action: actions?.length === 1 ? actions[0] : actions && { in: actions },
    actorId: actor?.includes('@') ? (await findPerson(scope, actor)).id : actor,
    target: target ? { in: [...new Set([target, target.toLowerCase()])] } : undefined,
    at: { gte: from && new Date(from), lt: to && new Date(Date.parse(to) + (to.includes('T') ? 1 : DAY_MS)) },
  }
}

/** Newest first. */
export async function listEntries(
  { db }: Scope,
  where: Prisma.AuditEntryWhereInput,
  { limit, cursor }: PageRequest,
): Promise<Page<AuditView>> {
  const entries = await db.auditEntry.findMany({
    where: { ...where, AND: olderThan(cursor, 'at') },
    orderBy: [{ at: 'desc' }, { id: 'desc' }],
    take: limit + 1,
  })
  return toPage(
    entries,
    limit,
    ({ at }) => at,
    ({ id, at, actorName, actorKind, actorId, address, action, target, detail }) => ({
      id,
      at: at.toISOString(),
      actor: actorName,
      actorKind,
      actorId,
      address,
      action,
      target,
      detail: fromJson<Record<string, unknown>>(detail),
    }),
  )
}
