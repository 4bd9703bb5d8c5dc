import type { Team } from '@paddock/db/client'
import type { Transaction } from '@/platform/scope'

/** Holds the team's row until commit. Changes of membership, and of what is spent, take turns on it. */
export async function lockTeam(tx: Transaction): Promise<Team> {
  return tx.db.team.update({ where: { id: tx.teamId }, data: { id: tx.teamId } })
}
