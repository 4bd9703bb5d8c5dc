import { type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { api } from '@/client/api'
import { Form, FormError, Submit, TextField } from '@/client/form'
import { useMe } from '@/client/signed-in'
import { Segmented } from '@/ui/segmented'
import { Setting, Settings } from '@/ui/setting'
import { type Theme, currentTheme, setTheme } from '@/ui/theme'
import { toast } from '@/ui/toast'

export function ProfileTab(): ReactNode {
  return (
    <Settings>
      <Setting title="Name" about="Teammates see it on your messages, your approvals and what you own.">
        <NameForm />
      </Setting>
      <Setting title="Theme" about="For this browser.">
        <ThemeChoice />
      </Setting>
    </Settings>
  )
}

function NameForm(): ReactNode {
  const form = useForm({ values: { name: useMe().user.name } })
  async function rename(values: { name: string }): Promise<void> {
    await api.account.rename.mutate(values)
    toast('Your name is saved.')
  }
  return (
    <Form form={form} onSubmit={rename}>
      <TextField name="name" label="Your name" autoComplete="name" />
      <FormError />
      <div>
        <Submit>Save name</Submit>
      </div>
    </Form>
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
