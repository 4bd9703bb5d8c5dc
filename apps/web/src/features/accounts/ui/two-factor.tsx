import { type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { api } from '@/client/api'
import { Form } from '@/client/form'
import { FormActions } from '@/client/form-actions'
import { Button } from '@/ui/button'
import { Dialog } from '@/ui/dialog'
import { plural } from '@/ui/format'
import { Status } from '@/ui/status'
import { CodeField } from './code-field'
import { RecoveryCodes } from './recovery-codes'
import { TwoFactorSetup } from './two-factor-setup'

const FEW_CODES = 3

export function TwoFactor({ on, codesLeft }: { on: boolean; codesLeft: number }): ReactNode {
  const [asking, setAsking] = useState<'on' | 'renew' | 'off' | null>(null)
  const [codes, setCodes] = useState<string[] | null>(null)
  const close = (): void => setAsking(null)

  function show({ recoveryCodes }: { recoveryCodes: string[] }): void {
    close()
    setCodes(recoveryCodes)
  }
  return (
    <>
      {on ? (
        <Status tone={codesLeft > FEW_CODES ? 'good' : 'warn'}>
          On, with {plural(codesLeft, 'recovery code')} left
        </Status>
      ) : (
        <Status tone="neutral">Off</Status>
      )}
      <div className="flex flex-wrap gap-2">
        {on && <Button onClick={() => setAsking('renew')}>Renew recovery codes</Button>}
        <Button onClick={() => setAsking(on ? 'off' : 'on')}>{on ? 'Turn off' : 'Turn on'}</Button>
      </div>
      {asking === 'on' && <TwoFactorSetup onDone={show} onClose={close} />}
      {asking === 'renew' && (
        <CodeDialog
          title="Renew your recovery codes?"
          verb="Renew"
          onCode={(code) => api.account.twoFactor.renewCodes.mutate({ code }).then(show)}
          onClose={close}
        >
          The ones that you have now stop working.
        </CodeDialog>
      )}
      {asking === 'off' && (
        <CodeDialog
          title="Turn off two-factor sign-in?"
          verb="Turn off"
          onCode={(code) => api.account.twoFactor.turnOff.mutate({ code }).then(close)}
          onClose={close}
        >
          Your password alone will sign you in.
        </CodeDialog>
      )}
      {codes && <RecoveryCodes codes={codes} onClose={() => setCodes(null)} />}
    </>
  )
}

interface CodeDialogProps {
  title: string
  verb: string
  onCode: (code: string) => Promise<void>
  onClose: () => void
  children: string
}

function CodeDialog({ title, verb, onCode, onClose, children }: CodeDialogProps): ReactNode {
  const form = useForm({ defaultValues: { code: '' } })
  return (
    <Dialog title={title} onClose={onClose}>
      <p className="text-muted">{children}</p>
      <Form form={form} onSubmit={({ code }) => onCode(code)}>
        <CodeField hint="From your authenticator app, or a recovery code." />
        <FormActions danger verb={verb} onCancel={onClose} />
      </Form>
    </Dialog>
  )
}
