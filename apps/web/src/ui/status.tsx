import type { ReactNode } from 'react'
import { classes } from './classes'

export type Tone = 'neutral' | 'good' | 'busy' | 'warn' | 'bad'

const DOTS: Record<Tone, string> = {
  neutral: 'bg-edge',
  good: 'bg-good',
  busy: 'bg-accent motion-safe:animate-pulse',
  warn: 'bg-amber',
  bad: 'bg-bad',
}

/** A colour is never alone: the word beside it says the same. */
export function Status({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <span className="inline-flex items-baseline gap-1.5 whitespace-nowrap">
      <span aria-hidden className={classes('size-2 shrink-0 self-center rounded-full', DOTS[tone])} />
      {children}
    </span>
  )
}

export function Badge({ warn, children }: { warn?: boolean; children: ReactNode }): ReactNode {
  const colours = warn ? 'border-warn/30 bg-warn-soft text-warn' : 'bg-subtle text-muted'
  return (
    <span
      className={classes(
        'inline-block shrink-0 rounded border px-1.5 text-xs leading-4.5 font-medium whitespace-nowrap',
        colours,
      )}
    >
      {children}
    </span>
  )
}
