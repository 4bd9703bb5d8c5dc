import { type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { changeOwnAccess } from '@/client/access-change'
import { api } from '@/client/api'
import { Form, TextField } from '@/client/form'
import { FormActions } from '@/client/form-actions'
import { Button } from '@/ui/button'
import { Dialog } from '@/ui/dialog'

export function DeleteTeam({ name }: { name: string }): ReactNode {
  const [asking, setAsking] = useState(false)
  return (
    <div>
      <Button onClick={() => setAsking(true)}>Delete team</Button>
      {asking && <DeleteDialog name={name} onClose={() => setAsking(false)} />}
    </div>
  )
}

function DeleteDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const form = useForm({ defaultValues: { name: '' } })
  const remove = (typed: { name: string }): Promise<void> =>
    changeOwnAccess(async () => {
      await api.teams.remove.mutate(typed)
      return { to: '/', notice: `${name} is deleted.` }
    })
  return (
    <Dialog title={`Delete ${name}?`} onClose={onClose}>
      <p className="text-muted">
        Its providers, secrets, API tokens, usage and audit log go with it. This cannot be undone.
      </p>
      <Form form={form} onSubmit={remove}>
        <TextField name="name" label="Type the team’s name" />
        <FormActions danger verb="Delete team" onCancel={onClose} />
      </Form>
    </Dialog>
  )
}
