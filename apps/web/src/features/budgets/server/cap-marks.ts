import type { Period } from '@paddock/contracts/budget'
import { fromJson } from '@/platform/db/json'
import type { Scope } from '@/platform/scope'
import { type Standing, startOf } from './standing'

const MAX_READ = 500

type Cap = Pick<Standing, 'payer' | 'period' | 'cap'>

/** How an audit entry says which cap it is about. A cap that has been changed is another. */
export interface CapMark {
  payer: string
  period: Period
  cap: number
}

export function markOf({ payer, period, cap }: Cap): CapMark {
  return { payer: payer.id, period, cap }
}

/** Tells, from the audit log, whether a cap has warned, or has refused a call, in its current period. */
export async function capsThatDid(
  { db }: Scope,
  action: 'budget.warn' | 'budget.refuse',
  at: Date,
): Promise<(cap: Cap) => boolean> {
  const entries = await db.auditEntry.findMany({
    where: { action, at: { gte: startOf('month', at) } },
    orderBy: { at: 'desc' },
    take: MAX_READ,
    select: { at: true, detail: true },
  })
  return ({ payer, period, cap }) =>
    entries.some((entry) => {
      const mark = fromJson<CapMark>(entry.detail)
      return (
        mark.payer === payer.id &&
        mark.period === period &&
        mark.cap === cap &&
        entry.at >= startOf(period, at)
      )
    })
}
