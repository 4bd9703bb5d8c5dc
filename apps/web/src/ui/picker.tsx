import { Command } from 'cmdk'
import { ChevronsUpDown } from 'lucide-react'
import { Popover } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import { IconButton } from './button'

export const PICK_INPUT = 'h-10 w-full border-b px-3 outline-none placeholder:text-muted'
export const PICK_ITEM =
  'flex cursor-pointer items-center gap-2 rounded-md px-2 py-1.5 data-[selected=true]:bg-hover'

interface Props {
  label: string
  options: { value: string; note?: string }[]
  onPick: (value: string) => void
  /** The input, which still takes anything typed. */
  children: ReactNode
}

/** Adds a searchable list of suggestions to an input. */
export function Picker({ label, options, onPick, children }: Props): ReactNode {
  const [open, setOpen] = useState(false)
  function pick(value: string): void {
    onPick(value)
    setOpen(false)
  }
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Anchor className="relative [&>input]:pr-9">
        {children}
        {options.length > 0 && (
          <Popover.Trigger asChild>
            <IconButton icon={ChevronsUpDown} label={label} className="absolute top-0.5 right-0.5" />
          </Popover.Trigger>
        )}
      </Popover.Anchor>
      <Popover.Portal>
        <Popover.Content
          aria-label={label}
          sideOffset={4}
          className="z-40 w-(--radix-popover-trigger-width) card shadow-lg"
        >
          <Command label={label}>
            <Command.Input placeholder="Search" className={PICK_INPUT} />
            <Command.List className="max-h-64 overflow-y-auto p-1">
              <Command.Empty className="p-2 text-muted">
                No match. You can still type it in the field.
              </Command.Empty>
              {options.map(({ value, note }) => (
                <Command.Item key={value} value={value} onSelect={() => pick(value)} className={PICK_ITEM}>
                  <span className="min-w-0 flex-1 truncate">{value}</span>
                  {note && <span className="truncate text-xs text-muted">{note}</span>}
                </Command.Item>
              ))}
            </Command.List>
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
