import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, trpc } from '@/client/api'
import { Loaded } from '@/client/loaded'
import type { Outputs } from '@/client/views'
import { ConfirmButton } from '@/ui/confirm'
import { Badge } from '@/ui/status'
import { type Column, Table } from '@/ui/table'
import { Ago } from '@/ui/time'

type Session = Outputs['account']['sessions'][number]

/** In order: each user agent also names some of those after it. */
const BROWSERS = { Edg: 'Edge', Firefox: 'Firefox', Chrome: 'Chrome', Safari: 'Safari' }
const SYSTEMS = { Android: 'Android', iPhone: 'iOS', Windows: 'Windows', Mac: 'macOS', Linux: 'Linux' }

function nameOf({ kind, label }: Session): string {
  if (kind === 'cli') return `CLI on ${label}`
  const find = (names: Record<string, string>): string | undefined =>
    Object.entries(names).find(([mark]) => label.includes(mark))?.[1]
  return [find(BROWSERS) ?? 'A browser', find(SYSTEMS)].filter(Boolean).join(' on ')
}

const COLUMNS: Column<Session>[] = [
  {
    title: 'Where',
    cell: (session) => (
      <span title={session.label} className="font-medium wrap-anywhere">
        {nameOf(session)}
      </span>
    ),
  },
  { title: 'Address', minor: true, cell: ({ address }) => address },
  { title: 'Signed in', minor: true, cell: ({ createdAt }) => <Ago at={createdAt} /> },
  { title: 'Last used', cell: ({ lastUsedAt }) => <Ago at={lastUsedAt} /> },
  {
    title: 'Actions',
    kind: 'actions',
    cell: (session) =>
      session.current ? (
        <Badge>This browser</Badge>
      ) : (
        <ConfirmButton
          verb="Revoke"
          title="Revoke this sign-in?"
          onConfirm={() => api.account.revokeSession.mutate({ id: session.id })}
        >
          {nameOf(session)}, at {session.address}, is signed out at once.
        </ConfirmButton>
      ),
  },
]

export function SessionTable(): ReactNode {
  const sessions = useQuery(trpc.account.sessions.queryOptions())
  return (
    <Loaded query={sessions}>
      {(rows) => <Table label="Sign-ins" rows={rows} keyOf={({ id }) => id} columns={COLUMNS} />}
    </Loaded>
  )
}
