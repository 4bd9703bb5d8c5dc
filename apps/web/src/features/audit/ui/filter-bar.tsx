import { AUDIT_ACTIONS, auditActionsIn } from '@paddock/contracts/audit-actions'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { useForm } from 'react-hook-form'
import { trpc } from '@/client/api'
import { Button } from '@/ui/button'
import { Field, Input, Select } from '@/ui/field'
import { type Filters, addressOf } from './filters'

const AREAS = [...new Set(AUDIT_ACTIONS.map((action) => action.slice(0, action.indexOf('.'))))]

/** A choice from a list applies at once. What is typed applies with Enter or the button. */
export function FilterBar({ filters }: { filters: Filters }): ReactNode {
  const members = useQuery(trpc.members.list.queryOptions()).data ?? []
  const { register, handleSubmit } = useForm({ values: filters })
  const apply = handleSubmit((values) => history.replaceState(null, '', addressOf(values)))
  const atOnce = { onChange: (): void => void apply() }
  // An address may name someone by id, or someone who has left.
  const actors = new Map(members.map(({ email }) => [email, email]))
  if (filters.actor && !actors.has(filters.actor))
    actors.set(filters.actor, members.find(({ id }) => id === filters.actor)?.email ?? filters.actor)
  return (
    <form
      aria-label="Filters"
      onSubmit={(event) => void apply(event)}
      className="grid grid-cols-2 items-end gap-3 lg:grid-cols-[1fr_1fr_1fr_8.5rem_8.5rem_auto]"
    >
      <Field label="Action">
        <Select {...register('action', atOnce)}>
          <option value="">Any</option>
          {AREAS.map((area) => (
            <optgroup key={area} label={area}>
              <option value={area}>{area}.*</option>
              {auditActionsIn(area).map((action) => (
                <option key={action}>{action}</option>
              ))}
            </optgroup>
          ))}
        </Select>
      </Field>
      <Field label="Member">
        <Select {...register('actor', atOnce)}>
          <option value="">Anyone</option>
          {[...actors].map(([value, email]) => (
            <option key={value} value={value}>
              {email}
            </option>
          ))}
        </Select>
      </Field>
      <div className="max-lg:col-span-2">
        <Field label="Target">
          <Input placeholder="Its exact name" {...register('target')} />
        </Field>
      </div>
      <Field label="From">
        <Input type="date" {...register('from')} />
      </Field>
      <Field label="To">
        <Input type="date" {...register('to')} />
      </Field>
      <Button type="submit" className="max-lg:col-span-2">
        Filter
      </Button>
    </form>
  )
}
