import type { AuditAction } from '@paddock/contracts/audit-actions'
import type { Actor } from './authz/actors'
import { toJson } from './db/json'
import type { TeamDb } from './db/team-db'

/** Pass the transaction that makes the change, so that there is never one without the other. */
export async function audit(
  { db, teamId, actor }: { db: TeamDb; teamId: string; actor: Actor },
  action: AuditAction,
  target: string,
  detail: object = {},
): Promise<void> {
  await db.auditEntry.createMany({
    data: {
      teamId,
      actorKind: actor.kind,
      actorId: 'id' in actor ? actor.id : null,
      actorName: actor.name,
      address: 'address' in actor ? actor.address : null,
      action,
      target,
      detail: toJson('token' in actor && actor.token ? { ...detail, apiToken: actor.token.name } : detail),
    },
  })
}
