import { ChevronDown } from 'lucide-react'
import { type ComponentProps, type ReactNode, createContext, use, useId } from 'react'
import { classes } from './classes'

const CONTROL =
  'block w-full min-w-0 rounded-md border border-edge bg-canvas px-2.5 placeholder:text-muted/80 focus-visible:-outline-offset-1 disabled:bg-subtle disabled:text-muted aria-invalid:border-bad'

/** Ties the control inside a `Field` to its label, hint and error. */
const Wiring = createContext<{ id?: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }>({})

interface FieldProps {
  label: string
  hint?: ReactNode
  error?: string
  children: ReactNode
}

export function Field({ label, hint, error, children }: FieldProps): ReactNode {
  const id = useId()
  return (
    <div className="grid min-w-0 content-start gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <Wiring value={{ id, 'aria-describedby': `${id}-note`, 'aria-invalid': Boolean(error) }}>
        {children}
      </Wiring>
      <div id={`${id}-note`} className="grid gap-1 text-xs wrap-anywhere empty:hidden">
        {error && <FieldError>{error}</FieldError>}
        {hint && <div className="text-muted">{hint}</div>}
      </div>
    </div>
  )
}

function FieldError({ children }: { children: string }): ReactNode {
  return (
    <p role="alert" className="text-xs whitespace-pre-line text-bad wrap-anywhere">
      {children}
    </p>
  )
}

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return (
    <input
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      className={classes(CONTROL, 'h-8', className)}
      {...use(Wiring)}
      {...rest}
    />
  )
}

export function Textarea({
  className,
  code,
  ...rest
}: ComponentProps<'textarea'> & { code?: boolean }): ReactNode {
  const look = classes(CONTROL, 'py-1.25', code && 'font-mono text-xs leading-5', className)
  return <textarea rows={3} spellCheck={!code} className={look} {...use(Wiring)} {...rest} />
}

export function Select(props: ComponentProps<'select'>): ReactNode {
  return (
    <div className="relative min-w-0">
      <select className={classes(CONTROL, 'h-8 appearance-none truncate pr-8')} {...use(Wiring)} {...props} />
      <ChevronDown aria-hidden className="pointer-events-none absolute top-2 right-2 size-4 text-muted" />
    </div>
  )
}

export function Checkbox({
  label,
  hint,
  ...rest
}: ComponentProps<'input'> & { label: string; hint?: string }): ReactNode {
  return (
    <label className="flex items-start gap-2 py-0.5">
      <input type="checkbox" className="mt-0.75 size-3.5 shrink-0" {...rest} />
      <span>
        {label}
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </label>
  )
}
