import { Switch } from 'radix-ui'
import type { ReactNode } from 'react'

interface Props {
  on: boolean
  onChange: (on: boolean) => void
  children: string
}

/** A switch with a word for a label, small enough for a toolbar. */
export function InlineSwitch({ on, onChange, children }: Props): ReactNode {
  return (
    <Switch.Root
      checked={on}
      onCheckedChange={onChange}
      className="group flex h-7 shrink-0 items-center gap-2 rounded-md font-medium"
    >
      {children}
      <span aria-hidden className="h-4 w-7 rounded-full bg-edge p-0.5 group-aria-checked:bg-ink">
        <Switch.Thumb className="block size-3 rounded-full bg-canvas data-[state=checked]:translate-x-3 motion-safe:transition-transform" />
      </span>
    </Switch.Root>
  )
}
