import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { trpc } from '@/client/api'
import { Form, FormError, Submit, TextField } from '@/client/form'
import { LoadFailure } from '@/client/loaded'
import type { Outputs } from '@/client/views'
import { Callout } from '@/ui/callout'
import { SoloPage } from '@/ui/page'
import { CodeStep } from './code-step'
import { ForgotPassword } from './forgot-password'
import { type Credentials, needsCode, signInAndGo, wantedPage } from './sign-in'
import { SsoButtons } from './sso-buttons'
import { explainRefusal } from './sso-refusal'

export function SignInScreen(): ReactNode {
  const status = useQuery(trpc.setup.status.queryOptions())
  const methods = useQuery(trpc.sso.methods.queryOptions())
  if (status.isPending || methods.isPending) return null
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
  if (methods.data) return <SignIn methods={methods.data} />
  return (
    <SoloPage title="Sign in">
      <LoadFailure query={methods} />
    </SoloPage>
  )
}

function SignIn({ methods }: { methods: Outputs['sso']['methods'] }): ReactNode {
  const form = useForm({ defaultValues: { email: '', password: '' } })
  const [step, setStep] = useState<'first' | 'code' | 'forgot'>('first')
  const refusal = new URLSearchParams(location.search).get('error')

  async function submit({ email, password }: Credentials): Promise<void> {
    await signInAndGo(email, password).catch((error: unknown) => {
      if (!needsCode(error)) throw error
      setStep('code')
    })
  }
  if (step === 'code') return <CodeStep {...form.getValues()} />
  if (step === 'forgot')
    return (
      <ForgotPassword
        email={form.getValues('email')}
        canMail={methods.mail}
        onBack={() => setStep('first')}
      />
    )
  return (
    <SoloPage title="Sign in">
      {refusal !== null && !form.formState.isSubmitted && (
        <Callout tone="bad">{explainRefusal(refusal)}</Callout>
      )}
      <SsoButtons methods={methods} returnTo={wantedPage()} />
      {methods.passwords && (
        <Form form={form} onSubmit={submit}>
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
          <button
            type="button"
            className="link justify-self-center text-muted"
            onClick={() => setStep('forgot')}
          >
            Forgot your password?
          </button>
        </Form>
      )}
    </SoloPage>
  )
}
