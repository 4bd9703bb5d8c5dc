import { skipToken, useMutation, useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { useForm } from 'react-hook-form'
import { changeOwnAccess } from '@/client/access-change'
import { api, trpc } from '@/client/api'
import { Form, FormError, Submit, TextField } from '@/client/form'
import { Loaded } from '@/client/loaded'
import { useAction } from '@/client/use-action'
import {
  DeadLink,
  NewPasswordField,
  SsoButtons,
  signInAndGo,
  signOutHere,
  useLinkToken,
} from '@/features/accounts/ui'
import { Button, ButtonLink } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { SoloPage } from '@/ui/page'
import { type OpenInvitation, forgetInvitation, openInvitation } from './open-invitation'

export function InviteScreen(): ReactNode {
  const fragment = useLinkToken()
  const { data: invitation, error } = useQuery({
    queryKey: ['link', 'invitation', fragment],
    queryFn: fragment === null ? skipToken : () => openInvitation(fragment),
    staleTime: Infinity,
    // Back from signing in, what was known before it no longer holds.
    gcTime: 0,
  })
  if (!invitation) return error && <DeadLink error={error} />

  const { team, invitedBy, email, role } = invitation
  return (
    <div className="wrap-anywhere">
      <SoloPage title={`Join ${team}`} about={`${invitedBy} invited ${email}, with the role of ${role}.`}>
        <NextStep {...invitation} />
      </SoloPage>
    </div>
  )
}

function NextStep(invitation: OpenInvitation): ReactNode {
  const { signedInAs, email, hasAccount, token } = invitation
  if (signedInAs === email) return <Accept token={token} />
  if (signedInAs) return <SomeoneElse email={signedInAs} />
  if (!hasAccount) return <Newcomer token={token} />
  return (
    <ButtonLink variant="primary" href="/sign-in?next=/invite">
      Sign in to accept
    </ButtonLink>
  )
}

function Accept({ token }: { token: string }): ReactNode {
  const accept = useMutation({
    mutationFn: () =>
      changeOwnAccess(async () => {
        await api.invitation.accept.mutate({ token })
        forgetInvitation()
        return { to: '/' }
      }),
  })
  return (
    <>
      {accept.error && <Callout tone="bad">{accept.error.message}</Callout>}
      <Button variant="primary" busy={accept.isPending || accept.isSuccess} onClick={() => accept.mutate()}>
        Accept invitation
      </Button>
    </>
  )
}

function SomeoneElse({ email }: { email: string }): ReactNode {
  const signOut = useAction(() => signOutHere().then(() => location.reload()))
  return (
    <>
      <Callout tone="warn">You are signed in as {email}, and this invitation is for another address.</Callout>
      <Button variant="primary" busy={signOut.isPending} onClick={() => signOut.mutate()}>
        Sign out and continue
      </Button>
    </>
  )
}

function Newcomer({ token }: { token: string }): ReactNode {
  const form = useForm({ defaultValues: { name: '', password: '' } })
  async function register(values: { name: string; password: string }): Promise<void> {
    const { email } = await api.invitation.register.mutate({ ...values, token })
    forgetInvitation()
    await signInAndGo(email, values.password)
  }
  const available = useQuery(trpc.sso.methods.queryOptions())
  return (
    <Loaded query={available}>
      {(methods) => (
        <>
          <SsoButtons methods={methods} returnTo={`${location.origin}/invite`} />
          {methods.passwords && (
            <Form form={form} onSubmit={register}>
              <TextField name="name" label="Your name" autoComplete="name" />
              <NewPasswordField label="Password" />
              <FormError />
              <Submit>Create account</Submit>
            </Form>
          )}
        </>
      )}
    </Loaded>
  )
}
