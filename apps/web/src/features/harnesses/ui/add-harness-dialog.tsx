import { type ComponentProps, type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { api } from '@/client/api'
import { Form, TextField } from '@/client/form'
import { FormActions } from '@/client/form-actions'
import { Dialog } from '@/ui/dialog'
import { Offer } from './offer'

export function AddHarnessDialog({ onClose }: { onClose: () => void }): ReactNode {
  const form = useForm({ defaultValues: { url: '' } })
  const [found, setFound] = useState<Omit<ComponentProps<typeof Offer>, 'onClose'>>()
  async function preview({ url }: { url: string }): Promise<void> {
    setFound({ url, offer: await api.harnesses.preview.mutate({ url }) })
  }
  return (
    <Dialog title="Add an outside harness" onClose={onClose}>
      {found ? (
        <Offer {...found} onClose={onClose} />
      ) : (
        <Form form={form} onSubmit={preview}>
          <TextField
            name="url"
            label="Manifest URL"
            placeholder="https://example.com/harness.json"
            required="Paste the address that its author gives."
            hint="Of a manifest that its author has signed. You see what it asks for before anything is added."
          />
          <FormActions verb="Preview" onCancel={onClose} />
        </Form>
      )}
    </Dialog>
  )
}
