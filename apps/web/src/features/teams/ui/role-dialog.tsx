import type { ReactNode } from 'react'
import { useForm } from 'react-hook-form'
import { changeOwnAccess } from '@/client/access-change'
import { api } from '@/client/api'
import { Form } from '@/client/form'
import { FormActions } from '@/client/form-actions'
import { useMe } from '@/client/signed-in'
import { Dialog } from '@/ui/dialog'
import { RoleField } from './role-field'
import type { Member } from './views'

export function RoleDialog({ member, onClose }: { member: Member; onClose: () => void }): ReactNode {
  const isMe = useMe().user.id === member.id
  const form = useForm({ defaultValues: { role: member.role } })

  async function save({ role }: Pick<Member, 'role'>): Promise<void> {
    const setRole = (): Promise<void> => api.members.setRole.mutate({ email: member.email, role })
    if (role === member.role) return onClose()
    if (!isMe) return setRole().then(onClose)
    return changeOwnAccess(() => setRole().then(() => ({ to: '/team', notice: `Your role is now ${role}.` })))
  }
  return (
    <Dialog title={isMe ? 'Change your own role' : `Change the role of ${member.name}`} onClose={onClose}>
      <p className="text-muted">
        {isMe
          ? 'It takes effect at once, and only someone else can raise it again.'
          : 'It takes effect at once, in their open tabs and API tokens too.'}
      </p>
      <Form form={form} onSubmit={save}>
        <RoleField />
        <FormActions verb="Change role" onCancel={onClose} />
      </Form>
    </Dialog>
  )
}
