import type { ReactNode } from 'react'
import { useFormContext, useWatch } from 'react-hook-form'
import { TextField } from '@/client/form'
import { Button } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { FieldGroup, Pair } from './field-group'

interface Values {
  budget: { day: string; month: string }
}

export function BudgetFields({ onSubscription }: { onSubscription: boolean }): ReactNode {
  const { setValue } = useFormContext<Values>()
  const { day, month } = useWatch<Values, 'budget'>({ name: 'budget' })
  if (!onSubscription)
    return (
      <FieldGroup title="Budget" about="For everyone’s calls together. Days and months are UTC’s.">
        <Pair>
          <TextField name="budget.day" label="Dollars a day" placeholder="No cap" />
          <TextField name="budget.month" label="Dollars a month" placeholder="No cap" />
        </Pair>
      </FieldGroup>
    )

  // A cap is never dropped unasked.
  const remove = (
    <Button small onClick={() => setValue('budget', { day: '', month: '' })}>
      Remove the caps
    </Button>
  )
  return (
    <FieldGroup title="Budget" about="A subscription has none.">
      {(day + month).trim() ? (
        <Callout tone="warn" action={remove}>
          This spec has caps, and none can hold calls that do not pass through Paddock.
        </Callout>
      ) : (
        <p className="text-muted">
          Its calls do not pass through Paddock, so only the plan’s own limits hold.
        </p>
      )}
    </FieldGroup>
  )
}
