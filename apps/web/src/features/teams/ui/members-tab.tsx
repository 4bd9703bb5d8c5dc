import { useQuery } from '@tanstack/react-query'
import { ChevronDown, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { trpc } from '@/client/api'
import { Loaded } from '@/client/loaded'
import { useCan, useMe } from '@/client/signed-in'
import { useFlag } from '@/client/use-flag'
import { Button } from '@/ui/button'
import { Section } from '@/ui/page'
import { Badge, Status } from '@/ui/status'
import { type Column, Table } from '@/ui/table'
import { Ago } from '@/ui/time'
import { InvitationTable } from './invitation-table'
import { InviteDialog } from './invite-dialog'
import { RemoveDialog } from './remove-dialog'
import { RoleDialog } from './role-dialog'
import { ROLE_WORDS } from './role-field'
import type { Member } from './views'

type Ask = (question: 'role' | 'remove', member: Member) => void

const TWO_FACTOR: Column<Member> = {
  title: 'Two-factor',
  minor: true,
  cell: ({ twoFactor }) => <Status tone={twoFactor ? 'good' : 'neutral'}>{twoFactor ? 'On' : 'Off'}</Status>,
}

export function MembersTab(): ReactNode {
  const members = useQuery(trpc.members.list.queryOptions())
  const manages = useCan()('member.manage')
  const [inviting, setInviting] = useFlag('invite')
  // Kept here, because a removal's dialog outlives the member's row.
  const [asking, setAsking] = useState<{ question: 'role' | 'remove'; member: Member } | null>(null)
  const close = (): void => setAsking(null)
  const invite = (
    <Button variant="primary" icon={Plus} onClick={() => setInviting(true)}>
      Invite
    </Button>
  )
  return (
    <>
      <Section
        title="Members"
        about="What each of them adds is private until they share it."
        actions={manages && invite}
      >
        <Loaded query={members}>
          {(rows) => (
            <MemberTable members={rows} ask={(question, member) => setAsking({ question, member })} />
          )}
        </Loaded>
      </Section>
      {manages && <InvitationTable />}
      {manages && inviting && <InviteDialog onClose={() => setInviting(false)} />}
      {asking?.question === 'role' && <RoleDialog member={asking.member} onClose={close} />}
      {asking?.question === 'remove' && (
        <RemoveDialog member={asking.member} members={members.data ?? []} onClose={close} />
      )}
    </>
  )
}

function MemberTable({ members, ask }: { members: Member[]; ask: Ask }): ReactNode {
  const { user } = useMe()
  const can = useCan()
  const owners = members.filter(({ role }) => role === 'owner').length
  const isLastOwner = ({ role }: Member): boolean => role === 'owner' && owners === 1
  const canChange = (member: Member): boolean =>
    !isLastOwner(member) && can(member.role === 'owner' ? 'team.own' : 'member.manage')

  const columns: Column<Member>[] = [
    {
      title: 'Member',
      cell: ({ id, name, email }) => (
        <div className="wrap-anywhere">
          <span className="mr-1 font-medium">{name}</span> {id === user.id && <Badge>You</Badge>}
          <span className="block text-xs text-muted">{email}</span>
        </div>
      ),
    },
    {
      title: 'Role',
      cell: (member) =>
        canChange(member) ? (
          <button
            type="button"
            aria-label={`${ROLE_WORDS[member.role].title}: change role`}
            className="-mx-2 flex h-7 items-center gap-1 rounded-md px-2 hover:bg-hover"
            onClick={() => ask('role', member)}
          >
            {ROLE_WORDS[member.role].title}
            <ChevronDown aria-hidden className="size-3.5 text-muted" />
          </button>
        ) : (
          ROLE_WORDS[member.role].title
        ),
    },
    ...(can('team.oversee') ? [TWO_FACTOR] : []),
    { title: 'Joined', minor: true, cell: ({ joinedAt }) => <Ago at={joinedAt} /> },
    {
      title: 'Actions',
      kind: 'actions',
      cell: (member) =>
        (member.id === user.id ? !isLastOwner(member) : canChange(member)) && (
          <Button small onClick={() => ask('remove', member)}>
            {member.id === user.id ? 'Leave' : 'Remove'}
          </Button>
        ),
    },
  ]
  return <Table label="Members" rows={members} keyOf={({ id }) => id} columns={columns} />
}
