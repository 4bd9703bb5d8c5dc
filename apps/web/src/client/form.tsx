import type { ReactNode } from 'react'
import {
  type FieldPath,
  type FieldValues,
  FormProvider,
  type UseFormReturn,
  get,
  useFormContext,
  useFormState,
} from 'react-hook-form'
import { Button } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { Field, Input, Select, Textarea } from '@/ui/field'
import { failureOf } from './failure'

/** Puts each of a refusal's issues beside its field. What belongs to no field goes to `FormError`. */
export function showFailure<Values extends FieldValues>(form: UseFormReturn<Values>, error: unknown): void {
  const { message, issues } = failureOf(error)
  const homeless = issues.length === 0 ? [message] : []
  const placed = new Map<string, string[]>()
  for (const { path, message: text } of issues) {
    const [, list, index] = /^(.+)\.(\d+)$/.exec(path) ?? []
    const name = list ?? path
    const said = list ? `Entry ${Number(index) + 1}: ${text}` : text
    if (name && typeof get(form.getValues(), name) === 'string')
      placed.set(name, [...(placed.get(name) ?? []), said])
    else homeless.push(path ? `${path}: ${text}` : text)
  }
  for (const [order, [name, texts]] of [...placed].entries()) {
    form.setError(name as FieldPath<Values>, { message: texts.join('\n') }, { shouldFocus: order === 0 })
  }
  if (homeless.length > 0) form.setError('root', { message: homeless.join('\n') })
}

interface FormProps<Values extends FieldValues> {
  form: UseFormReturn<Values>
  onSubmit: (values: Values) => Promise<unknown>
  className?: string
  children: ReactNode
}

/** The server does the validating, so that the form and the CLI refuse the same things in the same words. */
export function Form<Values extends FieldValues>({
  form,
  onSubmit,
  className,
  children,
}: FormProps<Values>): ReactNode {
  const submit = form.handleSubmit((values) =>
    onSubmit(values).catch((error: unknown) => showFailure(form, error)),
  )
  return (
    <FormProvider {...form}>
      <form
        noValidate
        // Sent before the scripts have loaded, a GET would put a password in the address.
        method="post"
        className={className ?? 'grid grid-cols-1 gap-4'}
        onSubmit={(event) => {
          form.clearErrors()
          void submit(event)
        }}
      >
        {children}
      </form>
    </FormProvider>
  )
}

export function FormError(): ReactNode {
  const message = useFormState().errors.root?.message
  return message && <Callout tone="bad">{message}</Callout>
}

export function Submit({ children }: { children: string }): ReactNode {
  return (
    <Button type="submit" variant="primary" busy={useFormState().isSubmitting}>
      {children}
    </Button>
  )
}

export function useFieldError(name: string): string | undefined {
  return get(useFormState().errors, `${name}.message`) as string | undefined
}

interface FieldProps {
  name: string
  label: string
  hint?: ReactNode
  placeholder?: string
}

interface TextFieldProps extends FieldProps {
  type?: 'email' | 'password'
  autoComplete?: string
  /** What to say if it is left empty. */
  required?: string
}

export function TextField({ name, label, hint, required, ...input }: TextFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint} error={useFieldError(name)}>
      <Input {...input} {...useFormContext().register(name, { required })} />
    </Field>
  )
}

export function TextareaField({
  name,
  label,
  hint,
  ...input
}: FieldProps & { code?: boolean; rows?: number }): ReactNode {
  return (
    <Field label={label} hint={hint} error={useFieldError(name)}>
      <Textarea {...input} {...useFormContext().register(name)} />
    </Field>
  )
}

export function SelectField({
  name,
  label,
  hint,
  children,
}: FieldProps & { children: ReactNode }): ReactNode {
  return (
    <Field label={label} hint={hint} error={useFieldError(name)}>
      <Select {...useFormContext().register(name)}>{children}</Select>
    </Field>
  )
}
