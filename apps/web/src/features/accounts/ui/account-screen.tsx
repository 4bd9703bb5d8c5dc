import { LogOut } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { api } from '@/client/api'
import { Form, FormError, Submit, TextField } from '@/client/form'
import { useMe } from '@/client/signed-in'
import { useAction } from '@/client/use-action'
import { Button } from '@/ui/button'
import { Page, Section } from '@/ui/page'
import { Segmented } from '@/ui/segmented'
import { type Theme, currentTheme, setTheme } from '@/ui/theme'
import { toast } from '@/ui/toast'
import { NewPasswordField } from './new-password-field'
import { SessionTable } from './session-table'
import { signOutAndGo } from './sign-in'

export function AccountScreen(): ReactNode {
  const { user, team, server } = useMe()
  const signOut = useAction(signOutAndGo)
  return (
    <Page
      title="Account"
      about={[user.email, team && `${team.role} of ${team.name}`, `Paddock ${server.version}`]
        .filter(Boolean)
        .join(' · ')}
      actions={
        <Button icon={LogOut} busy={signOut.isPending} onClick={() => signOut.mutate()}>
          Sign out
        </Button>
      }
    >
      <Section title="Theme">
        <ThemeChoice />
      </Section>
      <Section title="Sign-ins" about="Browsers and CLIs that can act as you.">
        <SessionTable />
      </Section>
      <Section title="Password" about="Changing it ends all your other sign-ins.">
        <PasswordForm />
      </Section>
    </Page>
  )
}

function ThemeChoice(): ReactNode {
  const [theme, setChosen] = useState(currentTheme)
  function choose(next: Theme): void {
    setTheme(next)
    setChosen(next)
  }
  return (
    <Segmented
      label="Theme"
      value={theme}
      onChange={choose}
      options={{ system: 'System', light: 'Light', dark: 'Dark' }}
    />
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
    <Form form={form} onSubmit={change} className="grid max-w-sm gap-4">
      <TextField name="current" label="Current password" type="password" autoComplete="current-password" />
      <NewPasswordField label="New password" />
      <FormError />
      <div>
        <Submit>Change password</Submit>
      </div>
    </Form>
  )
}
