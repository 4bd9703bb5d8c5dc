import type { Caps } from '@paddock/contracts/budget'
import { type ReactNode, useState } from 'react'
import { useForm, useWatch } from 'react-hook-form'
import { api } from '@/client/api'
import { Form, TextField } from '@/client/form'
import { FormActions } from '@/client/form-actions'
import { useCan } from '@/client/signed-in'
import { Button } from '@/ui/button'
import { Dialog } from '@/ui/dialog'
import { Checkbox } from '@/ui/field'
import { readDollars } from '@/ui/read-dollars'

interface Props {
  title: string
  whose: Parameters<typeof api.budgets.set.mutate>[0]['for']
  caps: Record<keyof Caps, number | null | undefined>
  /** For one member: whether they follow the default. */
  byDefault?: boolean
}

/** Shows only to those who may set caps. */
export function EditCaps({ verb = 'Edit', ...props }: Props & { verb?: string }): ReactNode {
  const [open, setOpen] = useState(false)
  if (!useCan()('team.manage')) return null
  return (
    <>
      <Button small onClick={() => setOpen(true)}>
        {verb}
      </Button>
      {open && <CapsDialog {...props} onClose={() => setOpen(false)} />}
    </>
  )
}

function CapsDialog({ title, whose, caps, byDefault, onClose }: Props & { onClose: () => void }): ReactNode {
  const form = useForm({
    defaultValues: {
      caps: { day: String(caps.day ?? ''), month: String(caps.month ?? '') },
      byDefault: byDefault ?? false,
    },
  })
  const following = useWatch({ control: form.control, name: 'byDefault' })

  function typedCaps(): Caps {
    const { day, month } = form.getValues('caps')
    return {
      day: readDollars('caps.day', day) ?? undefined,
      month: readDollars('caps.month', month) ?? undefined,
    }
  }
  async function save(): Promise<void> {
    await api.budgets.set.mutate({ for: whose, caps: following ? null : typedCaps() })
    onClose()
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <Form form={form} onSubmit={save}>
        {byDefault !== undefined && (
          <Checkbox label="Use the default for members" {...form.register('byDefault')} />
        )}
        {!following && (
          <>
            <div className="grid grid-cols-2 gap-4">
              <TextField name="caps.day" label="Dollars a day" placeholder="No cap" />
              <TextField name="caps.month" label="Dollars a month" placeholder="No cap" />
            </div>
            <p className="text-muted">
              A cap holds from the next model call. Under one, a model that has no price is refused.
            </p>
          </>
        )}
        <FormActions verb="Save" onCancel={onClose} />
      </Form>
    </Dialog>
  )
}
