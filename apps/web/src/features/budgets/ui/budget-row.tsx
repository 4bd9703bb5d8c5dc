import type { ReactNode } from 'react'
import { classes } from '@/ui/classes'
import { formatDollars } from '@/ui/format'
import { Meter } from '@/ui/meter'
import { type Budget, percentUsed } from './cap-warnings'

interface Props {
  budget: Budget
  /** Under the name. */
  note?: string
  action?: ReactNode
}

export function BudgetRow({ budget: { name, day, month }, note, action }: Props): ReactNode {
  return (
    <li
      aria-label={name}
      className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-6 gap-y-3 px-4 py-3 lg:grid-cols-[1fr_2fr_5rem]"
    >
      <p className="min-w-0 wrap-anywhere">
        <span className="font-medium">{name}</span>
        {note && <span className="block text-xs text-muted">{note}</span>}
      </p>
      <div className="justify-self-end lg:order-last">{action}</div>
      <div className="grid grid-cols-2 gap-6 max-lg:col-span-2">
        <Spending label="Today" {...day} />
        <Spending label="This month" {...month} />
      </div>
    </li>
  )
}

function Spending({ label, cap, spent, warning, reached }: Budget['day'] & { label: string }): ReactNode {
  const percent = cap === null ? 0 : percentUsed(spent, cap)
  return (
    <div className="grid grid-cols-1 gap-1 self-start tabular-nums">
      <p className="flex justify-between gap-2 text-xs text-muted">
        {label}
        <span className={classes(warning && 'font-medium', reached ? 'text-bad' : warning && 'text-warn')}>
          {cap !== null && (reached ? 'Reached' : `${percent}%`)}
        </span>
      </p>
      <p>
        {formatDollars(spent)}
        <span className="text-muted">{cap === null ? ', no cap' : ` of ${formatDollars(cap)}`}</span>
      </p>
      {cap !== null && <Meter share={percent / 100} tone={reached ? 'bad' : warning ? 'warn' : 'neutral'} />}
    </div>
  )
}
