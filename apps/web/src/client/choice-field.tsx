import type { ReactNode } from 'react'
import { useFormContext } from 'react-hook-form'
import { useFieldError } from './form'

interface Props {
  name: string
  label: string
  choices: { value: string; title: string; hint: string }[]
}

/** One of a few, where each needs a sentence. */
export function ChoiceField({ name, label, choices }: Props): ReactNode {
  const { register } = useFormContext()
  const error = useFieldError(name)
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium">{label}</legend>
      <div className="divide-y overflow-hidden card">
        {choices.map(({ value, title, hint }) => (
          <label
            key={value}
            className="flex cursor-pointer items-start gap-2.5 px-3 py-2 has-checked:bg-subtle"
          >
            <input type="radio" value={value} className="mt-0.75 size-3.5 shrink-0" {...register(name)} />
            <span className="font-medium">
              {title} <span className="block text-xs font-normal text-muted">{hint}</span>
            </span>
          </label>
        ))}
      </div>
      {error && (
        <p role="alert" className="mt-1.5 text-xs text-bad">
          {error}
        </p>
      )}
    </fieldset>
  )
}
