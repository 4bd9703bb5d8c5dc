import type { LucideIcon } from 'lucide-react'
import Link from 'next/link'
import { DropdownMenu } from 'radix-ui'
import type { ReactNode } from 'react'
import { classes } from './classes'

const ITEM =
  'flex cursor-pointer items-center gap-2 rounded-md px-2 py-1.5 outline-none data-highlighted:bg-hover'

export function Menu({
  trigger,
  align = 'end',
  children,
}: {
  /** The button that opens it. */
  trigger: ReactNode
  align?: 'start' | 'end'
  children: ReactNode
}): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Content
        align={align}
        sideOffset={4}
        collisionPadding={8}
        className="z-20 max-h-80 max-w-[calc(100vw-1rem)] min-w-48 overflow-y-auto card p-1 shadow-lg outline-none"
      >
        {children}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  )
}

interface Item {
  icon: LucideIcon
  children: ReactNode
}

export function MenuItem({
  icon: Icon,
  danger,
  onSelect,
  children,
}: Item & { danger?: boolean; onSelect: () => void }): ReactNode {
  return (
    <DropdownMenu.Item onSelect={onSelect} className={classes(ITEM, danger && 'text-bad')}>
      <Icon aria-hidden className={classes('size-3.5 shrink-0', !danger && 'text-muted')} />
      {children}
    </DropdownMenu.Item>
  )
}

export function MenuLink({
  icon: Icon,
  href,
  download,
  children,
}: Item & { href: string; download?: boolean }): ReactNode {
  const Anchor = download ? 'a' : Link
  return (
    <DropdownMenu.Item asChild className={ITEM}>
      <Anchor href={href} download={download}>
        <Icon aria-hidden className="size-3.5 shrink-0 text-muted" />
        {children}
      </Anchor>
    </DropdownMenu.Item>
  )
}
