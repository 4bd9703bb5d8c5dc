import { CODE_NEEDED } from '@paddock/contracts/access'
import type { ReactNode } from 'react'
import { useForm } from 'react-hook-form'
import { Form, FormError, Submit } from '@/client/form'
import { CommandLine } from '@/ui/copy'
import { Fold } from '@/ui/fold'
import { SoloPage } from '@/ui/page'
import { CodeField } from './code-field'
import { type Credentials, signInAndGo } from './sign-in'

/** The second step of a sign-in whose password was right. */
export function CodeStep({ email, password }: Credentials): ReactNode {
  const form = useForm({ defaultValues: { code: '' } })
  return (
    <SoloPage title="Enter your code" about={CODE_NEEDED}>
      <Form form={form} onSubmit={({ code }) => signInAndGo(email, password, code)}>
        <CodeField />
        <FormError />
        <Submit>Sign in</Submit>
      </Form>
      <Fold className="-mx-2 -mb-2 text-muted" summary="Lost the app and the codes?">
        <p>Ask whoever runs this server for a link that turns two-factor sign-in off:</p>
        <CommandLine command="paddock admin reset-password EMAIL --two-factor" />
      </Fold>
    </SoloPage>
  )
}
