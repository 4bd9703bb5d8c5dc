import { formatBytes } from '@paddock/contracts/limits'
import { useInfiniteQuery } from '@tanstack/react-query'
import { Globe } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { BY_CURSOR, LoadedPages } from '@/client/loaded'
import type { Outputs } from '@/client/views'
import { ExactText } from '@/ui/exact-text'
import { Empty } from '@/ui/page'
import { Status, type Tone } from '@/ui/status'
import { type Column, Table } from '@/ui/table'
import { Ago } from '@/ui/time'

type Entry = Outputs['agents']['network']['items'][number]

const VERDICTS: Record<Entry['verdict'], [Tone, string]> = {
  allowed: ['good', 'Allowed'],
  approved: ['good', 'Approved'],
  refused: ['bad', 'Refused'],
  failed: ['warn', 'Failed'],
}

const COLUMNS: Column<Entry>[] = [
  {
    title: 'Host',
    cell: ({ host, port, reason }) => (
      <div className="max-w-md min-w-32 text-xs leading-5">
        <ExactText text={`${host}:${port}`} />
        {reason && <p className="text-muted wrap-anywhere">{reason}</p>}
      </div>
    ),
  },
  {
    title: 'Verdict',
    cell: ({ verdict }) => <Status tone={VERDICTS[verdict][0]}>{VERDICTS[verdict][1]}</Status>,
  },
  { title: 'Connections', kind: 'number', minor: true, cell: ({ connections }) => connections },
  { title: 'Sent', kind: 'number', cell: ({ bytesOut }) => formatBytes(bytesOut) },
  { title: 'Received', kind: 'number', cell: ({ bytesIn }) => formatBytes(bytesIn) },
  { title: 'When', kind: 'number', cell: ({ at }) => <Ago at={at} /> },
]

export function NetworkLog({ name }: { name: string }): ReactNode {
  const entries = useInfiniteQuery(trpc.agents.network.infiniteQueryOptions({ name }, BY_CURSOR))
  const empty = (
    <Empty
      icon={Globe}
      title="No connections yet"
      about="Every host that this agent tries to reach is listed here for 30 days."
    />
  )
  return (
    <LoadedPages query={entries} empty={empty}>
      {(rows) => <Table label="Network log" rows={rows} keyOf={({ id }) => id} columns={COLUMNS} />}
    </LoadedPages>
  )
}
