import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { useForm } from 'react-hook-form'
import { api, trpc } from '@/client/api'
import { Form, FormError, Submit, TextField } from '@/client/form'
import { Loaded } from '@/client/loaded'
import { Section } from '@/ui/page'
import { Setting, Settings } from '@/ui/setting'
import { Ago } from '@/ui/time'
import { toast } from '@/ui/toast'
import { NewPasswordField } from './new-password-field'
import { SessionTable } from './session-table'
import { SsoButtons } from './sso-buttons'
import { TwoFactor } from './two-factor'

export function SecurityTab(): ReactNode {
  const security = useQuery(trpc.account.security.queryOptions())
  const methods = useQuery(trpc.sso.methods.queryOptions()).data
  return (
    <>
      <Loaded query={security}>
        {({ hasPassword, twoFactor, recoveryCodesLeft, identities }) => (
          <Settings>
            {hasPassword && (
              <Setting title="Password" about="Changing it ends all your other sign-ins.">
                <PasswordForm />
              </Setting>
            )}
            <Setting
              title="Two-factor sign-in"
              about="Asks for a code from an authenticator app after your password. Single sign-on leaves that to your provider."
            >
              {hasPassword || twoFactor ? (
                <TwoFactor on={twoFactor} codesLeft={recoveryCodesLeft} />
              ) : (
                <p className="text-muted">You sign in with no password, so set this up at your provider.</p>
              )}
            </Setting>
            {(identities.length > 0 || Boolean(methods?.providers.length)) && (
              <Setting
                title="Linked identities"
                about="Single sign-on providers that can sign you in. Linking one from here keeps your password and tokens."
              >
                {identities.map(({ issuer, linkedAt }) => (
                  <p key={issuer}>
                    <span className="block font-medium">{issuer}</span>
                    <span className="text-muted">
                      Linked <Ago at={linkedAt} />
                    </span>
                  </p>
                ))}
                {methods && <SsoButtons methods={methods} returnTo="/account?tab=security" linking />}
              </Setting>
            )}
          </Settings>
        )}
      </Loaded>
      <Section title="Sign-ins" about="Browsers and CLIs that can act as you.">
        <SessionTable />
      </Section>
    </>
  )
}

function PasswordForm(): ReactNode {
  const form = useForm({ defaultValues: { current: '', password: '' } })
  async function change(values: { current: string; password: string }): Promise<void> {
    await api.account.changePassword.mutate(values)
    form.reset()
    toast('Your password is changed.')
  }
  return (
    <Form form={form} onSubmit={change}>
      <TextField name="current" label="Current password" type="password" autoComplete="current-password" />
      <NewPasswordField label="New password" />
      <FormError />
      <div>
        <Submit>Change password</Submit>
      </div>
    </Form>
  )
}
