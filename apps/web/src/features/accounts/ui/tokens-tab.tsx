import { useQuery } from '@tanstack/react-query'
import { KeySquare, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { api, trpc } from '@/client/api'
import { Loaded } from '@/client/loaded'
import type { Outputs } from '@/client/views'
import { Button } from '@/ui/button'
import { ConfirmButton } from '@/ui/confirm'
import { Empty, Section } from '@/ui/page'
import { Badge } from '@/ui/status'
import { type Column, Table } from '@/ui/table'
import { Ago, Timestamp } from '@/ui/time'
import { NewTokenDialog } from './new-token-dialog'

type Token = Outputs['tokens']['list'][number]

const COLUMNS: Column<Token>[] = [
  {
    title: 'Name',
    cell: ({ name, scope, mine, owner, expired }) => (
      <div className="wrap-anywhere">
        <span className="mr-1 font-medium">{name}</span> <Badge>{scope}</Badge>{' '}
        {expired && <Badge warn>Expired</Badge>}
        {!mine && <span className="block text-xs text-muted">{owner.email}</span>}
      </div>
    ),
  },
  { title: 'Made', minor: true, cell: ({ createdAt }) => <Ago at={createdAt} /> },
  {
    title: 'Expires',
    minor: true,
    cell: ({ expiresAt }) => <Timestamp at={expiresAt} />,
  },
  { title: 'Last used', cell: ({ lastUsedAt }) => (lastUsedAt ? <Ago at={lastUsedAt} /> : 'Never') },
  {
    title: 'Actions',
    kind: 'actions',
    cell: ({ id, name }) => (
      <ConfirmButton
        verb="Revoke"
        title={`Revoke ${name}?`}
        onConfirm={() => api.tokens.revoke.mutate({ token: id })}
      >
        Whatever uses this token stops working at once.
      </ConfirmButton>
    ),
  },
]

export function TokensTab(): ReactNode {
  const tokens = useQuery(trpc.tokens.list.queryOptions(undefined, { staleTime: 0 }))
  const [making, setMaking] = useState(false)
  const others = tokens.data?.filter(({ mine }) => !mine) ?? []
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setMaking(true)}>
      New token
    </Button>
  )
  return (
    <>
      <Section title="Your tokens" about="Each acts as you in this team, within its scope." actions={add}>
        <Loaded query={tokens}>
          {(all) =>
            all.length > others.length ? (
              <Table
                label="Your tokens"
                rows={all.filter(({ mine }) => mine)}
                keyOf={({ id }) => id}
                columns={COLUMNS}
              />
            ) : (
              <Empty
                icon={KeySquare}
                title="No token yet"
                about="Make one for a script, for CI, or to reach your agents from any OpenAI client."
              />
            )
          }
        </Loaded>
      </Section>
      {others.length > 0 && (
        <Section title="Teammates’ tokens" about="As an admin, you can revoke these.">
          <Table label="Teammates’ tokens" rows={others} keyOf={({ id }) => id} columns={COLUMNS} />
        </Section>
      )}
      {making && <NewTokenDialog onClose={() => setMaking(false)} />}
    </>
  )
}
