import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, trpc } from '@/client/api'
import { Loaded } from '@/client/loaded'
import type { Outputs } from '@/client/views'
import { ConfirmButton } from '@/ui/confirm'
import { Section } from '@/ui/page'
import { Badge } from '@/ui/status'
import { type Column, Table } from '@/ui/table'
import { Timestamp } from '@/ui/time'
import { ROLE_WORDS } from './role-field'

const COLUMNS: Column<Outputs['members']['invitations'][number]>[] = [
  {
    title: 'Email',
    cell: ({ email, role, expired }) => (
      <>
        <span className="mr-1 font-medium wrap-anywhere">{email}</span>{' '}
        {expired && <Badge warn>Expired</Badge>}
        <span className="block text-xs text-muted">{ROLE_WORDS[role].title}</span>
      </>
    ),
  },
  {
    title: 'Invited by',
    minor: true,
    cell: ({ invitedBy }) => <span className="wrap-anywhere">{invitedBy}</span>,
  },
  {
    title: 'Expires',
    minor: true,
    cell: ({ expiresAt }) => <Timestamp at={expiresAt} />,
  },
  {
    title: 'Actions',
    kind: 'actions',
    cell: ({ email }) => (
      <ConfirmButton
        verb="Revoke"
        title="Revoke this invitation?"
        onConfirm={() => api.members.revokeInvitation.mutate({ email })}
      >
        The link for {email} stops working.
      </ConfirmButton>
    ),
  },
]

export function InvitationTable(): ReactNode {
  const invitations = useQuery(trpc.members.invitations.queryOptions())
  return (
    <Loaded query={invitations}>
      {(rows) =>
        rows.length > 0 && (
          <Section
            title="Open invitations"
            about="If a link is lost or has expired, invite the address again."
          >
            <Table label="Open invitations" rows={rows} keyOf={({ email }) => email} columns={COLUMNS} />
          </Section>
        )
      }
    </Loaded>
  )
}
