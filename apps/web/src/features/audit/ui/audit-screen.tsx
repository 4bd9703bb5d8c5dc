import { useInfiniteQuery } from '@tanstack/react-query'
import { RotateCw, ScrollText } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { BY_CURSOR, LoadedPages } from '@/client/loaded'
import type { Outputs } from '@/client/views'
import { Button } from '@/ui/button'
import { ExactText } from '@/ui/exact-text'
import { Empty, Page } from '@/ui/page'
import { type Column, Table } from '@/ui/table'
import { Timestamp } from '@/ui/time'

type Entry = Outputs['audit']['list']['items'][number]

function describe(detail: Entry['detail']): string {
  return Object.entries(detail ?? {})
    .map(([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n')
}

const COLUMNS: Column<Entry>[] = [
  {
    title: 'When',
    cell: ({ at }) => (
      <span className="text-muted">
        <Timestamp at={at} />
      </span>
    ),
  },
  {
    title: 'Who',
    cell: ({ actor, address }) => (
      <>
        {actor}
        <span className="block text-xs text-muted">{address}</span>
      </>
    ),
  },
  { title: 'Action', cell: ({ action }) => <code className="text-xs">{action}</code> },
  { title: 'Target', cell: ({ target }) => <span className="block min-w-24 wrap-anywhere">{target}</span> },
  {
    title: 'Detail',
    cell: ({ detail }) => (
      <div className="min-w-56 text-xs text-muted">
        <ExactText text={describe(detail)} />
      </div>
    ),
  },
]

export function AuditScreen(): ReactNode {
  const entries = useInfiniteQuery(trpc.audit.list.infiniteQueryOptions({}, { ...BY_CURSOR, staleTime: 0 }))
  return (
    <Page
      title="Audit log"
      about="Who changed or allowed what, newest first."
      actions={
        <Button icon={RotateCw} busy={entries.isRefetching} onClick={() => void entries.refetch()}>
          Refresh
        </Button>
      }
    >
      <LoadedPages query={entries} empty={<Empty icon={ScrollText} title="Nothing has been recorded yet" />}>
        {(rows) => <Table label="Audit log" rows={rows} keyOf={({ id }) => id} columns={COLUMNS} />}
      </LoadedPages>
    </Page>
  )
}
