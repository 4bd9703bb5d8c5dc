import type { ReactNode } from 'react'

export function Logo(): ReactNode {
  return (
    <span className="flex items-center gap-2 text-base font-semibold tracking-tight">
      <svg aria-hidden viewBox="0 0 24 24" className="size-5.5">
        <rect width="24" height="24" rx="6" className="fill-ink" />
        <path
          d="M8 6.5v11M16 6.5v11M5 10h14M5 14.5h14"
          strokeWidth="1.8"
          strokeLinecap="round"
          className="stroke-canvas"
        />
      </svg>
      Paddock
    </span>
  )
}
