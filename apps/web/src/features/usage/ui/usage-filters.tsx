import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { trpc } from '@/client/api'
import { useCan } from '@/client/signed-in'
import { Field, Input, Select } from '@/ui/field'
import { setParams } from '@/ui/set-params'
import { GROUPINGS, PERIODS, type UsageQuery } from './usage-query'

export function UsageFilters({
  filter: { days, from = '', to = '', agent = '', member = '' },
  by,
}: UsageQuery): ReactNode {
  const agents = useQuery(trpc.agents.list.queryOptions()).data ?? []
  const members = useQuery(trpc.members.list.queryOptions()).data ?? []
  const [resets, setResets] = useState(0)
  const oversees = useCan()('team.oversee')
  const seesOthers = (name: string): boolean =>
    oversees || agents.some((known) => known.name === name && known.access.rights.includes('configure'))

  return (
    <div className="grid grid-cols-2 gap-3 lg:grid-cols-3 xl:grid-cols-6">
      <Choice
        label="Period"
        value={from ? 'Chosen dates' : String(days)}
        options={Object.entries(PERIODS)}
        onChange={(next) => {
          setParams({ days: next, from: '', to: '' })
          setResets(resets + 1)
        }}
      />
      <Choice
        label="Group by"
        value={by}
        options={Object.entries(GROUPINGS)}
        onChange={(next) => setParams({ by: next })}
      />
      <DateChoice key={`from ${resets}`} label="From" name="from" value={resets > 0 ? '' : from} />
      <DateChoice key={`to ${resets}`} label="To" name="to" value={resets > 0 ? '' : to} />
      <Choice
        label="Agent"
        value={agent}
        options={[['', 'All agents'], ...agents.map(({ name }): Option => [name, name])]}
        onChange={(next) => setParams({ agent: next, member: seesOthers(next) ? member : '' })}
      />
      <Choice
        label="Member"
        value={member}
        options={
          seesOthers(agent)
            ? [['', 'Everyone'], ...members.map(({ name, email }): Option => [email, `${name} (${email})`])]
            : [['', 'You']]
        }
        onChange={(next) => setParams({ member: next })}
      />
    </div>
  )
}

/** It keeps its own value, since a year that is half typed is a date too, and not one to ask for. */
function DateChoice({ label, name, value }: Record<'label' | 'name' | 'value', string>): ReactNode {
  return (
    <Field label={label}>
      <Input
        type="date"
        min="2000-01-01"
        defaultValue={value}
        onChange={({ target }) => target.validity.valid && setParams({ [name]: target.value })}
      />
    </Field>
  )
}

type Option = [value: string, title: string]

interface ChoiceProps {
  label: string
  value: string
  options: Option[]
  onChange: (value: string) => void
}

function Choice({ label, value, options, onChange }: ChoiceProps): ReactNode {
  return (
    <Field label={label}>
      <Select value={value} onChange={({ target }) => onChange(target.value)}>
        {options.map(([option, title]) => (
          <option key={option} value={option}>
            {title}
          </option>
        ))}
        {/* The address may name an agent that has been removed since. */}
        {!options.some(([option]) => option === value) && <option>{value}</option>}
      </Select>
    </Field>
  )
}
