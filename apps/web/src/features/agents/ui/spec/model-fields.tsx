import { EFFORTS } from '@paddock/contracts/model'
import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useEffect } from 'react'
import { useFormContext, useFormState, useWatch } from 'react-hook-form'
import { trpc } from '@/client/api'
import { SelectField, TextareaField, useFieldError } from '@/client/form'
import type { ProviderView } from '@/client/views'
import { SCRIPT_LABEL, ScriptHint, SubscriptionWarning } from '@/features/providers/ui'
import { Field, Input, Select } from '@/ui/field'
import { plural } from '@/ui/format'
import { Picker } from '@/ui/picker'
import { Pair } from './field-group'

interface Values {
  model: { provider: string; name: string }
}

export function ModelFields({ providers }: { providers: ProviderView[] }): ReactNode {
  const { register, setValue, getValues } = useFormContext<Values>()
  const chosen = useWatch<Values, 'model.provider'>({ name: 'model.provider' })
  const provider = providers.find(({ name }) => name === chosen)
  // Whoever configures a teammate's agent may keep its provider without being able to use it themselves.
  const written = useFormState<Values>().defaultValues?.model?.provider ?? ''
  const models = useQuery(
    trpc.providers.models.queryOptions(
      { name: chosen },
      { enabled: provider?.subscription === false, staleTime: 60_000 },
    ),
  )

  const only = models.data?.length === 1 ? models.data[0]?.id : undefined
  useEffect(() => {
    if (only && !getValues('model.name')) setValue('model.name', only)
  }, [only, chosen, getValues, setValue])

  let hint = models.isFetching ? 'Asking the provider for its models…' : undefined
  if (models.data) hint = `Type any name, or pick from ${plural(models.data.length, 'model')}.`
  if (models.error) hint = `Type the name: there is no list. ${models.error.message}`
  if (provider?.subscription) hint = 'Type the name by which the harness knows it.'

  return (
    <>
      <Pair>
        <Field
          label="Provider"
          hint={provider?.scripted && <ScriptHint />}
          error={useFieldError('model.provider')}
        >
          <Select {...register('model.provider', { onChange: () => setValue('model.name', '') })}>
            {!providers.some(({ name }) => name === written) && (
              <option value={written}>{written || 'Choose a provider'}</option>
            )}
            {providers.map(({ name, scripted }) => (
              <option key={name} value={name}>
                {scripted ? `${name} (${SCRIPT_LABEL})` : name}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Model" hint={!provider?.scripted && hint} error={useFieldError('model.name')}>
          <Picker
            label="List models"
            options={(models.data ?? []).map(({ id, title }) => ({ value: id, note: title }))}
            onPick={(id) => setValue('model.name', id, { shouldValidate: true })}
          >
            <Input {...register('model.name', { required: 'Name a model.' })} />
          </Picker>
        </Field>
        <SelectField
          name="model.effort"
          label="Effort"
          hint="How hard the model thinks. A thread can change it."
        >
          <option value="">The model’s default</option>
          {EFFORTS.map((effort) => (
            <option key={effort}>{effort}</option>
          ))}
        </SelectField>
        <TextareaField
          code
          rows={2}
          name="model.choices"
          label="Other models on offer"
          hint="One a line. Whoever may talk to it can pick these for a thread."
        />
      </Pair>
      {provider?.subscription && <SubscriptionWarning />}
    </>
  )
}
