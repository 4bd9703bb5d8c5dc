import type { ComponentProps, ReactNode } from 'react'
import { classes } from './classes'

/** A box that scrolls. It takes the focus, so that the keyboard can scroll it too. */
export function Scroller({ className, ...rest }: ComponentProps<'div'>): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex
    <div tabIndex={0} className={classes('relative overflow-auto -outline-offset-2', className)} {...rest} />
  )
}
