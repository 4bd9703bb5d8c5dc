import { type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { api } from '@/client/api'
import { Form, FormError, Submit } from '@/client/form'
import { SoloPage } from '@/ui/page'
import { CodeStep } from './code-step'
import { LinkGate } from './link-gate'
import { NewPasswordField } from './new-password-field'
import { type Credentials, needsCode, signInAndGo } from './sign-in'

export function ResetScreen(): ReactNode {
  return <LinkGate kind="reset">{(token) => <ResetForm token={token} />}</LinkGate>
}

function ResetForm({ token }: { token: string }): ReactNode {
  const form = useForm({ defaultValues: { password: '' } })
  const [awaitingCode, setAwaitingCode] = useState<Credentials>()
  async function reset({ password }: { password: string }): Promise<void> {
    const { email } = await api.account.resetPassword.mutate({ token, password })
    await signInAndGo(email, password).catch((error: unknown) => {
      if (!needsCode(error)) throw error
      setAwaitingCode({ email, password })
    })
  }
  if (awaitingCode) return <CodeStep {...awaitingCode} />
  return (
    <SoloPage
      title="Set a new password"
      about="Every browser and CLI that is signed in to this account will be signed out."
    >
      <Form form={form} onSubmit={reset}>
        <NewPasswordField label="New password" />
        <FormError />
        <Submit>Set password and sign in</Submit>
      </Form>
    </SoloPage>
  )
}
