import { type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { api } from '@/client/api'
import { Form, TextField } from '@/client/form'
import { FormActions } from '@/client/form-actions'
import type { Outputs } from '@/client/views'
import { Copyable } from '@/ui/copyable'
import { Dialog } from '@/ui/dialog'
import { QrCode } from '@/ui/qr-code'
import { CodeField } from './code-field'

type Answers = Outputs['account']['twoFactor']

interface Props {
  onDone: (answer: Answers['confirm']) => void
  onClose: () => void
}

export function TwoFactorSetup({ onDone, onClose }: Props): ReactNode {
  const [begun, setBegun] = useState<Answers['begin']>()
  const form = useForm({ defaultValues: { password: '' } })
  return (
    <Dialog title="Turn on two-factor sign-in" onClose={onClose}>
      {begun ? (
        <ScanStep {...begun} onDone={onDone} onClose={onClose} />
      ) : (
        <Form form={form} onSubmit={(values) => api.account.twoFactor.begin.mutate(values).then(setBegun)}>
          <TextField name="password" label="Your password" type="password" autoComplete="current-password" />
          <FormActions verb="Continue" onCancel={onClose} />
        </Form>
      )}
    </Dialog>
  )
}

function ScanStep({ secret, uri, onDone, onClose }: Props & Answers['begin']): ReactNode {
  const form = useForm({ defaultValues: { code: '' } })
  return (
    <Form form={form} onSubmit={(values) => api.account.twoFactor.confirm.mutate(values).then(onDone)}>
      <div className="flex gap-4 max-sm:flex-col">
        <QrCode text={uri} label="QR code for your authenticator app" />
        <div className="grid min-w-0 flex-1 grid-cols-1 content-start gap-3">
          <p className="text-muted">Scan this with your authenticator app, or give it this secret:</p>
          <Copyable text={secret} what="secret" />
          <CodeField hint="The six digits that the app then shows." />
        </div>
      </div>
      <FormActions verb="Turn on" onCancel={onClose} />
    </Form>
  )
}
