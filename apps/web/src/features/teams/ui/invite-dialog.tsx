import { type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { api } from '@/client/api'
import { Form, SelectField, TextField } from '@/client/form'
import { FormActions } from '@/client/form-actions'
import type { Outputs } from '@/client/views'
import { Button } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { Copyable } from '@/ui/copyable'
import { Dialog, DialogActions } from '@/ui/dialog'
import { plural } from '@/ui/format'
import { Timestamp } from '@/ui/time'
import { RoleField } from './role-field'

type Issued = Outputs['members']['invite']

export function InviteDialog({ onClose }: { onClose: () => void }): ReactNode {
  const form = useForm({ defaultValues: { email: '', role: 'member', expires: '7d' } })
  const [issued, setIssued] = useState<Issued>()
  function another(): void {
    form.setValue('email', '')
    setIssued(undefined)
  }
  if (issued) return <IssuedLink issued={issued} onAnother={another} onClose={onClose} />
  return (
    <Dialog title="Invite someone" onClose={onClose}>
      <Form form={form} onSubmit={(values) => api.members.invite.mutate(values).then(setIssued)}>
        <div className="grid gap-4 sm:grid-cols-[2fr_1fr]">
          <TextField name="email" label="Email" type="email" placeholder="name@example.com" />
          <SelectField name="expires" label="Link expires in">
            {[1, 7, 30].map((days) => (
              <option key={days} value={`${days}d`}>
                {plural(days, 'day')}
              </option>
            ))}
          </SelectField>
        </div>
        <RoleField />
        <FormActions verb="Invite" onCancel={onClose} />
      </Form>
    </Dialog>
  )
}

function Delivery({ email, mailed, mailError }: Issued): ReactNode {
  if (mailed) return <Callout tone="good">The link was mailed to {email}.</Callout>
  if (mailError === null) return <Callout>This server sends no mail, so pass the link on yourself.</Callout>
  return (
    <Callout tone="warn" title="The mail was not sent, so pass the link on yourself.">
      {mailError}
    </Callout>
  )
}

interface IssuedProps {
  issued: Issued
  onAnother: () => void
  onClose: () => void
}

function IssuedLink({ issued, onAnother, onClose }: IssuedProps): ReactNode {
  return (
    <Dialog title={`${issued.email} is invited`} onClose={onClose}>
      <p className="text-muted">
        This link is not shown again. It works once, until <Timestamp at={issued.expiresAt} />.
      </p>
      <Copyable text={issued.url} what="link" />
      <Delivery {...issued} />
      {issued.localOnly && (
        <Callout tone="warn" title="The link opens only on the server’s own machine.">
          Restart the server with PADDOCK_PUBLIC_URL set to an address that others can reach, then invite them
          again.
        </Callout>
      )}
      <DialogActions>
        <Button onClick={onAnother}>Invite another</Button>
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </DialogActions>
    </Dialog>
  )
}
