import { LoaderCircle, type LucideIcon } from 'lucide-react'
import Link from 'next/link'
import type { ComponentProps, ReactNode } from 'react'
import { classes } from './classes'

const VARIANTS = {
  primary: 'bg-ink text-canvas hover:bg-ink/85',
  plain: 'border border-edge bg-canvas hover:bg-hover',
  quiet: 'text-muted hover:bg-hover hover:text-ink',
  danger: 'bg-bad text-canvas hover:bg-bad/90',
}

const BASE =
  'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap disabled:opacity-50'

interface Look {
  variant?: keyof typeof VARIANTS
  small?: boolean
  icon?: LucideIcon
}

function lookOf({ variant = 'plain', small }: Look, className: string | undefined): string {
  return classes(BASE, VARIANTS[variant], small ? 'h-7 px-2.5 text-xs' : 'h-8 px-3', className)
}

export function Spinner(): ReactNode {
  return <LoaderCircle aria-hidden className="size-3.5 shrink-0 motion-safe:animate-spin" />
}

/** While `busy` it ignores presses but is not disabled, which would drop the keyboard's focus. */
export function Button(props: ComponentProps<'button'> & Look & { busy?: boolean }): ReactNode {
  const { variant, small, icon: Icon, busy, className, children, onClick, ...rest } = props
  return (
    <button
      type="button"
      aria-disabled={busy}
      className={lookOf({ variant, small }, className)}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon aria-hidden className="size-3.5" />}
      {children}
    </button>
  )
}

export function ButtonLink(props: ComponentProps<typeof Link> & Look): ReactNode {
  const { variant, small, icon: Icon, className, children, ...rest } = props
  return (
    <Link className={lookOf({ variant, small }, className)} {...rest}>
      {Icon && <Icon aria-hidden className="size-3.5" />}
      {children}
    </Link>
  )
}

/** For a file that the server sends. Next's `Link` would fetch it ahead of time, as if it were a page. */
export function DownloadLink(props: ComponentProps<'a'> & Look): ReactNode {
  const { variant, small, icon: Icon, className, children, ...rest } = props
  return (
    <a download className={lookOf({ variant, small }, className)} {...rest}>
      {Icon && <Icon aria-hidden className="size-3.5" />}
      {children}
    </a>
  )
}

export function IconButton(props: ComponentProps<'button'> & { icon: LucideIcon; label: string }): ReactNode {
  const { icon: Icon, label, className, ...rest } = props
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={classes(BASE, VARIANTS.quiet, 'size-7', className)}
      {...rest}
    >
      <Icon aria-hidden className="size-4" />
    </button>
  )
}
