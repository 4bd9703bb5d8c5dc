import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { ChartColumn } from 'lucide-react'
import { useSearchParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { BY_CURSOR, Loaded, LoadedPages } from '@/client/loaded'
import type { Outputs } from '@/client/views'
import { ScriptBadge } from '@/features/providers/ui'
import { formatCount, formatDollars } from '@/ui/format'
import { Empty, Page, Section } from '@/ui/page'
import { Segmented } from '@/ui/segmented'
import { Status } from '@/ui/status'
import { type Column, Table } from '@/ui/table'
import { Ago } from '@/ui/time'
import { inputTokensOf } from './input-tokens'
import { UsageTotals } from './usage-totals'

type Line = Outputs['usage']['summary']['lines'][number]
type Call = Outputs['usage']['calls']['items'][number]

const PERIODS: Record<string, string> = { 1: '24 hours', 7: '7 days', 30: '30 days', 365: 'Year' }

function Model({ provider, model }: { provider: string; model: string }): ReactNode {
  const providers = useQuery(trpc.providers.list.queryOptions()).data
  if (providers?.some(({ name, scripted }) => scripted && name === provider)) return <ScriptBadge />
  return (
    <span className="whitespace-nowrap">
      {model} <span className="text-muted max-lg:hidden">on {provider}</span>
    </span>
  )
}

const WHO: Column<Line | Call>[] = [
  { title: 'Agent', cell: ({ agent }) => <span className="font-medium">{agent}</span> },
  { title: 'Model', cell: ({ provider, model }) => <Model provider={provider} model={model} /> },
]

const AMOUNTS: Column<Line | Call>[] = [
  { title: 'Input', kind: 'number', minor: true, cell: (row) => formatCount(inputTokensOf(row)) },
  { title: 'Output', kind: 'number', minor: true, cell: ({ outputTokens }) => formatCount(outputTokens) },
  {
    title: 'Cost',
    kind: 'number',
    cell: ({ costUsd }) =>
      costUsd === null ? <span className="text-muted">Unknown</span> : formatDollars(costUsd),
  },
]

const LINE_COLUMNS: Column<Line>[] = [
  ...WHO,
  { title: 'Calls', kind: 'number', cell: ({ calls }) => formatCount(calls) },
  ...AMOUNTS,
]

const CALL_COLUMNS: Column<Call>[] = [
  ...WHO,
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
  ...AMOUNTS,
  { title: 'When', kind: 'number', cell: ({ at }) => <Ago at={at} /> },
]

export function UsageScreen(): ReactNode {
  const asked = useSearchParams().get('days') ?? ''
  const days = Object.hasOwn(PERIODS, asked) ? asked : '30'
  const summary = useQuery(
    trpc.usage.summary.queryOptions({ days: Number(days) }, { placeholderData: keepPreviousData }),
  )
  const calls = useInfiniteQuery(trpc.usage.calls.infiniteQueryOptions({}, BY_CURSOR))
  return (
    <Page
      title="Usage"
      about="Tokens as providers reported them. Cost comes from the prices set on each provider."
      actions={
        <Segmented
          label="Period"
          value={days}
          options={PERIODS}
          onChange={(next) => history.replaceState(null, '', `?days=${next}`)}
        />
      }
    >
      <Loaded query={summary}>
        {({ total, lines }) => (
          <>
            <UsageTotals total={total} />
            {lines.length > 0 && (
              <Section title="By agent and model">
                <Table
                  label="Usage by agent and model"
                  rows={lines}
                  keyOf={({ agent, provider, model }) => `${agent}/${provider}/${model}`}
                  columns={LINE_COLUMNS}
                />
              </Section>
            )}
          </>
        )}
      </Loaded>
      <Section title="Latest calls">
        <LoadedPages
          query={calls}
          empty={
            <Empty
              icon={ChartColumn}
              title="No model calls yet"
              about="Send an agent a message, and its calls appear here."
            />
          }
        >
          {(rows) => <Table label="Model calls" rows={rows} keyOf={({ id }) => id} columns={CALL_COLUMNS} />}
        </LoadedPages>
      </Section>
    </Page>
  )
}
