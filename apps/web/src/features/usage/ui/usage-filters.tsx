import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { useCan } from '@/client/signed-in'
import { Field, Select } from '@/ui/field'
import { setParams } from '@/ui/set-params'
import { GROUPINGS, PERIODS, type UsageQuery } from './usage-query'

export function UsageFilters({ filter: { days, agent = '', member = '' }, by }: UsageQuery): ReactNode {
  const agents = useQuery(trpc.agents.list.queryOptions()).data ?? []
  const members = useQuery(trpc.members.list.queryOptions()).data ?? []
  const oversees = useCan()('team.oversee')
  const seesOthers = (name: string): boolean =>
    oversees || agents.some((known) => known.name === name && known.access.rights.includes('configure'))

  return (
    <div className="grid grid-cols-2 gap-3 lg:grid-cols-4">
      <Choice
        label="Period"
        value={String(days)}
        options={Object.entries(PERIODS)}
        onChange={(next) => setParams({ days: next })}
      />
      <Choice
        label="Group by"
        value={by}
        options={Object.entries(GROUPINGS)}
        onChange={(next) => setParams({ by: next })}
      />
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
