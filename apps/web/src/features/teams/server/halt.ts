import { PaddockError } from '@paddock/contracts/errors'
import type { Team } from '@paddock/db/client'
import type { MemberActor } from '@/platform/authz/actors'
import { oversees } from '@/platform/authz/grants'
import { fromJson } from '@/platform/db/json'

/** An emergency stop, on a team, a node or an agent. */
export interface Halt {
  by: string
  /** Only an admin may lift it. */
  byAdmin: boolean
  at: string
  reason: string | null
}

export function haltOf({ halt }: Pick<Team, 'halt'>): Halt | null {
  return fromJson<Halt | null>(halt)
}

/** For lifting a stop, and for removing what is under one, since making it again would lift it too. */
export function requireNoAdminHalt(actor: MemberActor, halt: Halt | null): void {
  if (halt?.byAdmin && !oversees(actor))
    throw new PaddockError(
      'forbidden',
      `${halt.by} set an emergency stop on this as an admin, so only an admin can lift it or remove it.`,
    )
}
