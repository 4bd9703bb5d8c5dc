import type { ReactNode } from 'react'
import { useForm } from 'react-hook-form'
import { api } from '@/client/api'
import { Form, FormError, Submit } from '@/client/form'
import { SoloPage } from '@/ui/page'
import { LinkGate } from './link-gate'
import { NewPasswordField } from './new-password-field'
import { signInAndGo } from './sign-in'

export function ResetScreen(): ReactNode {
  return <LinkGate kind="reset">{(token) => <ResetForm token={token} />}</LinkGate>
}

function ResetForm({ token }: { token: string }): ReactNode {
  const form = useForm({ defaultValues: { password: '' } })
  async function reset({ password }: { password: string }): Promise<void> {
    const { email } = await api.account.resetPassword.mutate({ token, password })
    await signInAndGo(email, password)
  }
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
