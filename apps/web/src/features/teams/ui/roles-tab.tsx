import { ROLES } from '@paddock/contracts/access'
import { useQuery } from '@tanstack/react-query'
import { Check, Minus } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { Loaded } from '@/client/loaded'
import type { Outputs } from '@/client/views'
import { Section } from '@/ui/page'
import { type Column, Table } from '@/ui/table'
import { ROLE_WORDS } from './role-field'

type Row = Outputs['teams']['permissions'][number]

function Mark({ yes }: { yes: boolean }): ReactNode {
  return (
    <>
      {yes ? (
        <Check aria-hidden className="size-4 text-good" />
      ) : (
        <Minus aria-hidden className="size-4 text-edge" />
      )}
      <span className="sr-only">{yes ? 'Yes' : 'No'}</span>
    </>
  )
}

const COLUMNS: Column<Row>[] = [
  { title: 'May', cell: ({ does }) => <span className="block min-w-40 first-letter:uppercase">{does}</span> },
  ...ROLES.map((role): Column<Row> => ({
    title: ROLE_WORDS[role].title,
    cell: ({ roles }) => <Mark yes={roles.includes(role)} />,
  })),
  {
    title: 'Token scopes',
    minor: true,
    cell: ({ scopes }) => (
      <span className="text-xs whitespace-nowrap text-muted">{scopes.join(', ') || 'none'}</span>
    ),
  },
]

export function RolesTab(): ReactNode {
  const permissions = useQuery(trpc.teams.permissions.queryOptions())
  return (
    <Section
      title="What each role may do"
      about="On something that has an owner, a member also needs the right that its owner gave them."
    >
      <Loaded query={permissions}>
        {(rows) => <Table label="Permissions" rows={rows} keyOf={({ name }) => name} columns={COLUMNS} />}
      </Loaded>
    </Section>
  )
}
