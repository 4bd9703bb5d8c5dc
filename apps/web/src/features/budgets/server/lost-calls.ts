import { OPEN_STATES } from '@/features/threads/server'
import { fromJson } from '@/platform/db/json'
import type { Job } from '@/platform/jobs/job'
import { type Scope, systemScope } from '@/platform/scope'
import { settleCall } from './settle-call'
import type { Terms } from './terms'

export const LEASE_MS = 60_000

async function renew({ db }: Scope, id: string): Promise<void> {
  await db.reservation.updateMany({ where: { id }, data: { heldUntil: new Date(Date.now() + LEASE_MS) } })
}

/** Keeps a reservation from counting as lost, until the returned function is called. */
export function keepReserved(scope: Scope, id: string): () => void {
  const warn = (err: unknown): void => scope.log.warn({ err }, 'A reservation could not be renewed')
  const timer = setInterval(() => void renew(scope, id).catch(warn), LEASE_MS / 4).unref()
  return () => clearInterval(timer)
}

const lapsed = (): { heldUntil: { lt: Date } } => ({ heldUntil: { lt: new Date() } })

/** Charges the calls that will never be settled: their server died, or their node never reported them. */
export const chargeLostCallJob: Job = {
  name: 'charge-lost-call',
  everyMs: 5000,
  due: async ({ db }) =>
    (await db.reservation.findMany({ where: lapsed(), select: { id: true } })).map(({ id }) => id),
  async run(platform, id) {
    const reservation = await platform.db.reservation.findUnique({ where: { id, ...lapsed() } })
    if (!reservation) return
    const scope = systemScope(platform, reservation.teamId)
    const mayYetReport =
      fromJson<Terms>(reservation.terms).onNode &&
      (await scope.db.turn.count({ where: { id: reservation.turnId, state: { in: OPEN_STATES } } })) > 0
    if (mayYetReport) await renew(scope, id)
    else await settleCall(scope, id, { status: 0, usage: null, durationMs: 0 })
  },
}
