import Link from 'next/link'
import type { ReactNode } from 'react'

interface Props {
  label: string
  tabs: { id: string; title: string }[]
  current: string
}

/** Links that set `?tab=`, so that every tab has an address. */
export function Tabs({ label, tabs, current }: Props): ReactNode {
  return (
    <nav aria-label={label} className="flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]">
      {tabs.map(({ id, title }) => (
        <Link
          key={id}
          href={`?tab=${id}`}
          scroll={false}
          aria-current={id === current ? 'page' : undefined}
          className="border-b-2 border-transparent py-2 font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-ink aria-[current]:border-ink aria-[current]:text-ink"
        >
          {title}
        </Link>
      ))}
    </nav>
  )
}
