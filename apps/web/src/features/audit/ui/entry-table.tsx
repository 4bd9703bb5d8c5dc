import Link from 'next/link'
import type { ReactNode } from 'react'
import type { Outputs } from '@/client/views'
import { ExactText } from '@/ui/exact-text'
import { type Column, Table } from '@/ui/table'
import { Timestamp } from '@/ui/time'
import { type Filters, addressOf } from './filters'

type Entry = Outputs['audit']['list']['items'][number]

const MOMENT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/

function textOf(value: unknown): string {
  if (typeof value === 'string') return value
  if (typeof value === 'boolean') return value ? 'yes' : 'no'
  if (value === null) return 'none'
  return Array.isArray(value) ? value.map(textOf).join(', ') || 'none' : JSON.stringify(value)
}

function Value({ name, value }: { name: string; value: unknown }): ReactNode {
  const text = textOf(value)
  const isMoment = name.endsWith('At') && MOMENT.test(text) && !Number.isNaN(Date.parse(text))
  return isMoment ? <Timestamp at={text} /> : <ExactText text={text} />
}

function Detail({ detail }: Pick<Entry, 'detail'>): ReactNode {
  const facts = Object.entries(detail ?? {})
  if (facts.length === 0) return null
  return (
    <dl className="grid min-w-56 grid-cols-[auto_1fr] gap-x-2 text-xs leading-5">
      {facts.map(([name, value]) => (
        <div key={name} className="contents">
          <dt className="whitespace-nowrap text-muted">{name.replaceAll(/[A-Z]/g, ' $&').toLowerCase()}</dt>
          <dd>
            <Value name={name} value={value} />
          </dd>
        </div>
      ))}
    </dl>
  )
}

export function EntryTable({ entries, filters }: { entries: Entry[]; filters: Filters }): ReactNode {
  const narrowTo = (more: Partial<Filters>, text: string): ReactNode => (
    <Link prefetch={false} href={addressOf({ ...filters, ...more })} className="hover:underline">
      {text}
    </Link>
  )
  const who = ({ actor, actorKind, actorId }: Entry): ReactNode =>
    actorKind === 'member' && actorId ? narrowTo({ actor: actorId }, actor) : actor
  const what = ({ target }: Entry): ReactNode => target && narrowTo({ target }, target)

  const columns: Column<Entry>[] = [
    {
      title: 'When',
      minor: true,
      cell: ({ at }) => (
        <span className="text-muted">
          <Timestamp at={at} />
        </span>
      ),
    },
    {
      title: 'Who',
      minor: true,
      cell: (entry) => (
        <div className="min-w-24 wrap-anywhere">
          {who(entry)}
          <span className="block text-xs text-muted">{entry.address}</span>
        </div>
      ),
    },
    {
      title: 'Action',
      // On a narrow screen this is the only column, and says it all.
      cell: (entry) => (
        <>
          <code className="text-xs">{narrowTo({ action: entry.action }, entry.action)}</code>
          <div className="grid grid-cols-1 gap-0.5 wrap-anywhere lg:hidden">
            <div className="font-medium">{what(entry)}</div>
            <Detail detail={entry.detail} />
            <div className="text-xs leading-6 text-muted">
              {who(entry)} · <Timestamp at={entry.at} /> {entry.address && `· ${entry.address}`}
            </div>
          </div>
        </>
      ),
    },
    {
      title: 'Target',
      minor: true,
      cell: (entry) => <div className="min-w-36 wrap-anywhere">{what(entry)}</div>,
    },
    { title: 'Detail', minor: true, cell: ({ detail }) => <Detail detail={detail} /> },
  ]
  return <Table label="Audit log" rows={entries} keyOf={({ id }) => id} columns={columns} />
}
