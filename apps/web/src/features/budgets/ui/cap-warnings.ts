import { PERIODS } from '@paddock/contracts/budget'
import type { Outputs } from '@/client/views'
import { formatDollars } from '@/ui/format'

export type Budget = Outputs['budgets']['list']['budgets'][number]

interface CapWarning {
  reached: boolean
  title: string
  about: string
}

/** Rounded down, so that 100% means reached. A cap of zero always is. */
export function percentUsed(spent: number, cap: number): number {
  return spent >= cap ? 100 : Math.min(Math.floor((spent * 100) / cap + 1e-9), 99)
}

function whose({ kind, name, email }: Budget, reader: string): string {
  if (kind === 'team') return 'The team’s'
  if (kind === 'agent') return `Agent ${name}’s`
  return email === reader ? 'Your' : `${name}’s`
}

/** The caps that are nearly or wholly spent, worded for the member whose email is `reader`. */
export function capWarnings(budgets: Budget[], reader: string): CapWarning[] {
  return budgets.flatMap((budget) =>
    PERIODS.flatMap((period) => {
      const { cap, spent, warning, reached } = budget[period]
      if (cap === null || !warning) return []
      const name = `${whose(budget, reader)} ${period === 'day' ? 'daily' : 'monthly'} cap of ${formatDollars(cap)}`
      const raiser =
        budget.kind === 'agent' ? 'Its owner can raise it in its settings' : 'An admin can raise it'
      const afresh = period === 'day' ? 'at 00:00 UTC' : 'on the 1st, at 00:00 UTC'
      return {
        reached,
        title: `${name} is ${reached ? 'reached' : `${percentUsed(spent, cap)}% spent`}.`,
        about: `${reached ? 'Model calls are refused' : `${formatDollars(cap - spent)} is left`}. ${raiser}. It starts afresh ${afresh}.`,
      }
    }),
  )
}
