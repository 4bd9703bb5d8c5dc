import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { useForm } from 'react-hook-form'
import { trpc } from '@/client/api'
import { Form, FormError, Submit, TextField } from '@/client/form'
import { Callout } from '@/ui/callout'
import { CommandLine } from '@/ui/copy'
import { Fold } from '@/ui/fold'
import { SoloPage } from '@/ui/page'
import { signInAndGo } from './sign-in'

export function SignInScreen(): ReactNode {
  const status = useQuery(trpc.setup.status.queryOptions())
  if (status.isPending) return null
  if (status.data?.needsOwner) {
    return (
      <SoloPage title="This server has no owner yet">
        <Callout>
          Open the set-up link that the server printed on its console. If the link is lost, restart the server
          for a new one.
        </Callout>
      </SoloPage>
    )
  }
  return (
    <SoloPage title="Sign in">
      <SignInForm />
      <Fold className="-mx-2 -mb-2 text-muted" summary="Forgot the password?">
        <p>On the server’s machine, this prints a link that sets a new one for the owner:</p>
        <CommandLine command="paddock admin reset-owner" />
      </Fold>
    </SoloPage>
  )
}

function SignInForm(): ReactNode {
  const form = useForm({ defaultValues: { email: '', password: '' } })
  return (
    <Form form={form} onSubmit={({ email, password }) => signInAndGo(email, password)}>
      <TextField
        name="email"
        label="Email"
        type="email"
        autoComplete="username"
        required="Enter your email address."
      />
      <TextField
        name="password"
        label="Password"
        type="password"
        autoComplete="current-password"
        required="Enter your password."
      />
      <FormError />
      <Submit>Sign in</Submit>
    </Form>
  )
}
