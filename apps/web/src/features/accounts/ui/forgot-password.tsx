import { type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { api } from '@/client/api'
import { Form, FormError, Submit, TextField } from '@/client/form'
import { Button } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { CommandLine } from '@/ui/copy'
import { SoloPage } from '@/ui/page'

interface Props {
  /** As far as it was typed. */
  email: string
  canMail: boolean
  onBack: () => void
}

export function ForgotPassword({ email, canMail, onBack }: Props): ReactNode {
  return (
    <SoloPage title="Reset your password">
      {canMail ? (
        <RequestForm email={email} />
      ) : (
        <div className="grid grid-cols-1 gap-2 text-muted">
          <p>This server sends no mail. Ask whoever runs it for a link. On its machine, this prints one:</p>
          <CommandLine command="paddock admin reset-password EMAIL" />
          <p>For the owner:</p>
          <CommandLine command="paddock admin reset-owner" />
        </div>
      )}
      <Button onClick={onBack}>Back to sign-in</Button>
    </SoloPage>
  )
}

function RequestForm({ email }: { email: string }): ReactNode {
  const form = useForm({ defaultValues: { email } })
  const [sentTo, setSentTo] = useState<string>()
  async function request(values: { email: string }): Promise<void> {
    await api.account.requestReset.mutate(values)
    setSentTo(values.email)
  }
  if (sentTo)
    return (
      <Callout tone="good">If {sentTo} has an account, a link is on its way. It works for an hour.</Callout>
    )
  return (
    <Form form={form} onSubmit={request}>
      <TextField name="email" label="Email" type="email" autoComplete="username" />
      <FormError />
      <Submit>Mail me a link</Submit>
    </Form>
  )
}
