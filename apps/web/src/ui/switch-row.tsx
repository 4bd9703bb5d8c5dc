import { Switch as Radix } from 'radix-ui'
import { type ReactNode, useId } from 'react'

interface Props {
  label: string
  on: boolean
  disabled?: boolean
  onChange: (on: boolean) => void
  /** What it does when it is on. */
  children: ReactNode
}

/** A setting that takes effect at once. */
export function SwitchRow({ label, on, disabled, onChange, children }: Props): ReactNode {
  const id = useId()
  return (
    <div className="grid grid-cols-[1fr_auto] gap-x-6 gap-y-1 p-4">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <div className="flex items-center gap-2">
        <span aria-hidden className="text-xs text-muted">
          {on ? 'On' : 'Off'}
        </span>
        <Radix.Root
          id={id}
          aria-describedby={`${id}-does`}
          checked={on}
          disabled={disabled}
          onCheckedChange={onChange}
          className="h-5 w-9 shrink-0 rounded-full bg-edge p-0.5 disabled:opacity-50 aria-checked:bg-ink"
        >
          <Radix.Thumb className="block size-4 rounded-full bg-canvas data-[state=checked]:translate-x-4 motion-safe:transition-transform" />
        </Radix.Root>
      </div>
      <p id={`${id}-does`} className="col-span-2 max-w-2xl text-muted">
        {children}
      </p>
    </div>
  )
}
