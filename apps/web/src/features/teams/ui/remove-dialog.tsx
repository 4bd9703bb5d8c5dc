import { type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { changeOwnAccess } from '@/client/access-change'
import { api } from '@/client/api'
import { Form, SelectField } from '@/client/form'
import { FormActions } from '@/client/form-actions'
import { useMe } from '@/client/signed-in'
import { Dialog } from '@/ui/dialog'
import { HandoverDialog, summarize } from './handover'
import type { Handover, Member } from './views'

interface Props {
  member: Member
  members: Member[]
  onClose: () => void
}

/** Removes a member, or with oneself as that member, leaves. */
export function RemoveDialog({ member, members, onClose }: Props): ReactNode {
  const { user, team } = useMe()
  const isMe = member.id === user.id
  const heirs = members.filter(({ id, role }) => id !== member.id && (role === 'owner' || role === 'admin'))
  const form = useForm({ defaultValues: { to: isMe ? (heirs[0]?.email ?? '') : user.email } })
  const [handover, setHandover] = useState<Handover>()

  function submit({ to }: { to: string }): Promise<void> {
    if (!isMe) return api.members.remove.mutate({ email: member.email, to }).then(setHandover)
    return changeOwnAccess(async () => ({
      to: '/sign-in',
      notice: `You have left ${team?.name}. ${summarize(await api.members.leave.mutate({ to }))}`,
    }))
  }
  if (handover) return <HandoverDialog name={member.name} handover={handover} onClose={onClose} />

  const [Their, their, they] = isMe ? ['Your', 'your', 'you'] : ['Their', 'their', 'they']
  return (
    <Dialog title={isMe ? `Leave ${team?.name}?` : `Remove ${member.name}?`} onClose={onClose}>
      <ul className="grid list-disc gap-1 pl-5 text-muted">
        <li>{Their} sign-ins, API tokens, running turns and open invitations in this team end at once.</li>
        <li>{Their} nodes are revoked, so the agents on them stop.</li>
        <li>Secrets that {they} have not shared are erased.</li>
        <li>An admin inherits {their} agents, providers and shared secrets.</li>
      </ul>
      <Form form={form} onSubmit={submit}>
        <SelectField name="to" label="Who inherits">
          {heirs.map(({ name, email }) => (
            <option key={email} value={email}>
              {name} ({email})
            </option>
          ))}
        </SelectField>
        <FormActions danger verb={isMe ? 'Leave' : 'Remove'} onCancel={onClose} />
      </Form>
    </Dialog>
  )
}
