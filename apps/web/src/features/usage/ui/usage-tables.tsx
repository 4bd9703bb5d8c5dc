import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import type { Outputs } from '@/client/views'
import { ScriptBadge } from '@/features/providers/ui'
import { formatCount, formatDollars } from '@/ui/format'
import { Badge, Status } from '@/ui/status'
import { type Column, Table } from '@/ui/table'
import { Ago } from '@/ui/time'
import { inputTokensOf } from './input-tokens'
import { GROUPINGS, type Grouping } from './usage-query'

type Group = Outputs['usage']['report']['groups'][number]
type Call = Outputs['usage']['calls']['items'][number]

function Cost({ usd }: { usd: number | null }): ReactNode {
  return usd === null ? <span className="text-muted">Unknown</span> : formatDollars(usd)
}

const GROUP_AMOUNTS: Column<Group>[] = [
  { title: 'Cost', kind: 'number', cell: ({ costUsd }) => <Cost usd={costUsd} /> },
  { title: 'Calls', kind: 'number', cell: ({ calls }) => formatCount(calls) },
  { title: 'Input', kind: 'number', cell: ({ inputTokens }) => formatCount(inputTokens) },
  { title: 'Cache read', kind: 'number', cell: ({ cacheReadTokens }) => formatCount(cacheReadTokens) },
  { title: 'Cache write', kind: 'number', cell: ({ cacheWriteTokens }) => formatCount(cacheWriteTokens) },
  { title: 'Output', kind: 'number', cell: ({ outputTokens }) => formatCount(outputTokens) },
]

export function GroupTable({ by, groups }: { by: Grouping; groups: Group[] }): ReactNode {
  const who: Column<Group> = {
    title: GROUPINGS[by],
    cell: ({ name, email }) => (
      <span className="whitespace-nowrap">
        <span className="font-medium">{name}</span> <span className="text-muted max-lg:hidden">{email}</span>
      </span>
    ),
  }
  return (
    <Table
      label={`Usage by ${by}`}
      rows={groups}
      keyOf={({ key }) => key}
      columns={[who, ...GROUP_AMOUNTS]}
    />
  )
}

function Model({ provider, model }: Call): ReactNode {
  const providers = useQuery(trpc.providers.list.queryOptions()).data
  if (providers?.some(({ name, scripted }) => scripted && name === provider)) return <ScriptBadge />
  return (
    <span title={`On ${provider}`} className="whitespace-nowrap">
      {model}
    </span>
  )
}

const CALL_COLUMNS: Column<Call>[] = [
  {
    title: 'Agent',
    cell: ({ agent, member }) => (
      <>
        <span className="font-medium whitespace-nowrap">{agent}</span>
        <span className="block max-w-28 truncate text-xs text-muted lg:hidden">{member}</span>
      </>
    ),
  },
  {
    title: 'Member',
    minor: true,
    cell: ({ member }) => member || <span className="text-muted">A former member</span>,
  },
  { title: 'Model', minor: true, cell: (call) => <Model {...call} /> },
  {
    title: 'Result',
    cell: ({ status }) =>
      status >= 200 && status < 300 ? (
        <Status tone="good">Answered</Status>
      ) : (
        <Status tone="bad">{status ? `HTTP ${status}` : 'No answer'}</Status>
      ),
  },
  {
    title: 'Took',
    kind: 'number',
    minor: true,
    cell: ({ durationMs }) => `${(durationMs / 1000).toFixed(1)} s`,
  },
  { title: 'Input', kind: 'number', minor: true, cell: (call) => formatCount(inputTokensOf(call)) },
  { title: 'Output', kind: 'number', minor: true, cell: ({ outputTokens }) => formatCount(outputTokens) },
  {
    title: 'Cost',
    kind: 'number',
    cell: ({ costUsd, assumed }) => (
      <>
        {assumed && <Badge warn>assumed</Badge>} <Cost usd={costUsd} />
      </>
    ),
  },
  { title: 'When', kind: 'number', cell: ({ at }) => <Ago at={at} /> },
]

export function CallTable({ calls }: { calls: Call[] }): ReactNode {
  return (
    <>
      <Table label="Model calls" rows={calls} keyOf={({ id }) => id} columns={CALL_COLUMNS} />
      {calls.some(({ assumed }) => assumed) && (
        <p className="text-xs text-muted">
          Assumed: the provider never said what the call used, so it is charged the most that it could have
          cost.
        </p>
      )}
    </>
  )
}
