import { useQuery } from '@tanstack/react-query'
import { ListChecks } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, trpc } from '@/client/api'
import { Loaded } from '@/client/loaded'
import { useCan } from '@/client/signed-in'
import type { Outputs } from '@/client/views'
import { ConfirmButton } from '@/ui/confirm'
import { ExactText } from '@/ui/exact-text'
import { Empty } from '@/ui/page'
import { type Column, Table } from '@/ui/table'
import { Ago } from '@/ui/time'

type Rule = Outputs['approvals']['rules'][number]

const COLUMNS: Column<Rule>[] = [
  {
    title: 'Rule',
    cell: ({ rule }) => (
      <span className="text-xs">
        <ExactText text={rule} />
      </span>
    ),
  },
  { title: 'Agent', cell: ({ agent }) => agent },
  { title: 'Allowed by', minor: true, cell: ({ grantedBy }) => grantedBy },
  { title: 'When', minor: true, cell: ({ createdAt }) => <Ago at={createdAt} /> },
]

function Revoke({ id, agent, rule }: Rule): ReactNode {
  const rights = useQuery(trpc.agents.list.queryOptions()).data?.find(({ name }) => name === agent)?.access
    .rights
  if (!useCan()('team.oversee') && !rights?.includes('configure')) return null
  return (
    <ConfirmButton
      verb="Revoke"
      title="Revoke this standing approval?"
      onConfirm={() => api.approvals.revokeRule.mutate({ id })}
    >
      {agent} will have to ask again for <ExactText text={rule} />.
    </ConfirmButton>
  )
}

const REVOKE: Column<Rule> = { title: 'Actions', kind: 'actions', cell: (rule) => <Revoke {...rule} /> }

/** What "always" answers have allowed, to one agent or to all. */
export function StandingRules({ agent }: { agent?: string }): ReactNode {
  const rules = useQuery(trpc.approvals.rules.queryOptions({ agent }))
  const columns = useCan()('agent.configure') ? [...COLUMNS, REVOKE] : COLUMNS
  return (
    <Loaded query={rules}>
      {(rows) =>
        rows.length > 0 ? (
          <Table label="Standing approvals" rows={rows} keyOf={({ id }) => id} columns={columns} />
        ) : (
          <Empty
            icon={ListChecks}
            title="No standing approvals"
            about="Answer an approval with “Always”, and its rule is listed here until you revoke it."
          />
        )
      }
    </Loaded>
  )
}
