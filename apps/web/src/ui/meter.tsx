import type { ReactNode } from 'react'

const FILLS = { neutral: 'bg-accent', warn: 'bg-amber', bad: 'bg-bad' }

/** A picture of a share from 0 to 1. The caller says the same in words beside it. */
export function Meter({ share, tone }: { share: number; tone: keyof typeof FILLS }): ReactNode {
  return (
    <div aria-hidden className="h-1.5 overflow-hidden rounded-full bg-hover">
      <div
        className={`h-full rounded-full ${FILLS[tone]}`}
        style={{ width: `${Math.min(share, 1) * 100}%` }}
      />
    </div>
  )
}
