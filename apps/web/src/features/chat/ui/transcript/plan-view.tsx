import type { ReactNode } from 'react'
import { Checklist } from '@/ui/checklist'
import type { EventOf } from './group-turns'

export function PlanView({ plan: { steps }, over }: { plan: EventOf<'plan'>; over: boolean }): ReactNode {
  const states = {
    pending: 'pending',
    in_progress: over ? 'unfinished' : 'running',
    completed: 'done',
  } as const
  const done = steps.filter(({ status }) => status === 'completed').length
  return (
    <div className="grid grid-cols-1 gap-2 card px-3 py-2.5">
      <p className="text-xs text-muted">
        <span className="font-medium text-ink">Plan</span> · {done} of {steps.length} done
      </p>
      <Checklist label="Plan" items={steps.map(({ text, status }) => ({ text, state: states[status] }))} />
    </div>
  )
}
