import type { ModelListing } from '@paddock/contracts/model'
import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useEffect } from 'react'
import { useFormContext } from 'react-hook-form'
import { FormError, Submit, showFailure } from '@/client/form'
import { Button } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { DialogActions } from '@/ui/dialog'
import { plural } from '@/ui/format'

const NAMED = 3

export function Connected({ models }: { models: ModelListing[] }): ReactNode {
  const names = models
    .slice(0, NAMED)
    .map(({ id }) => id)
    .join(', ')
  return (
    <Callout tone="good" title="The connection works.">
      {models.length === 0
        ? 'It lists no models.'
        : `It lists ${plural(models.length, 'model')}: ${names}${models.length > NAMED ? '…' : '.'}`}
    </Callout>
  )
}

interface Props {
  /** Left out for a provider that connects to nothing. */
  test?: () => Promise<ModelListing[]>
  submit: string
  onCancel: () => void
}

/** The foot of a provider's form. A test's result goes as soon as the settings that it proved are changed. */
export function TestAndSubmit({ test, submit, onCancel }: Props): ReactNode {
  const form = useFormContext()
  const { subscribe } = form
  const { mutate, reset, data, isPending } = useMutation({
    mutationFn: async () => test?.(),
    onMutate: () => form.clearErrors(),
    onError: (error) => showFailure(form, error),
  })
  useEffect(
    () => subscribe({ name: ['baseUrl', 'key', 'onNode'], formState: { values: true }, callback: reset }),
    [subscribe, reset],
  )
  return (
    <>
      {data && <Connected models={data} />}
      <FormError />
      <DialogActions>
        {test && (
          <Button className="mr-auto" busy={isPending} onClick={() => mutate()}>
            Test connection
          </Button>
        )}
        <Button onClick={onCancel} className="max-sm:hidden">
          Cancel
        </Button>
        <Submit>{submit}</Submit>
      </DialogActions>
    </>
  )
}
