import type { ReactNode } from 'react'
import { useForm } from 'react-hook-form'
import { api } from '@/client/api'
import { Form, FormError, Submit, TextField } from '@/client/form'
import { LinkGate, NewPasswordField, signInAndGo } from '@/features/accounts/ui'
import { SoloPage } from '@/ui/page'

const BLANK = { name: '', email: '', password: '', team: 'My team' }

export function SetupScreen(): ReactNode {
  return <LinkGate kind="setup">{(token) => <OwnerForm token={token} />}</LinkGate>
}

function OwnerForm({ token }: { token: string }): ReactNode {
  const form = useForm({ defaultValues: BLANK })
  async function create(owner: typeof BLANK): Promise<void> {
    await api.setup.createOwner.mutate({ ...owner, name: owner.name.trim() || undefined, token })
    await signInAndGo(owner.email, owner.password)
  }
  return (
    <SoloPage title="Create the owner account" about="It can do everything on this server.">
      <Form form={form} onSubmit={create}>
        <TextField name="name" label="Your name" autoComplete="name" placeholder="Optional" />
        <TextField name="email" label="Email" type="email" autoComplete="username" />
        <NewPasswordField label="Password" />
        <TextField name="team" label="Team name" />
        <FormError />
        <Submit>Create account</Submit>
      </Form>
    </SoloPage>
  )
}
