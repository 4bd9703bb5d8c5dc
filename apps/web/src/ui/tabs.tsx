import Link from 'next/link'
import type { ReactNode } from 'react'

interface Props {
  label: string
  tabs: { id: string; title: string }[]
  current: string
}

/** On a narrow screen the row scrolls, and the current tab may start out of sight. */
function reveal(tab: HTMLElement | null): void {
  tab?.parentElement?.scrollTo({ left: tab.offsetLeft - tab.offsetWidth })
}

/** Links that set `?tab=`, so that every tab has an address. */
export function Tabs({ label, tabs, current }: Props): ReactNode {
  return (
    <nav
      aria-label={label}
      className="relative flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]"
    >
      {tabs.map(({ id, title }) => (
        <Link
          key={id}
          href={`?tab=${id}`}
          scroll={false}
          ref={id === current ? reveal : undefined}
          aria-current={id === current ? 'page' : undefined}
          className="border-b-2 border-transparent py-2 font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-ink aria-[current]:border-ink aria-[current]:text-ink"
        >
          {title}
        </Link>
      ))}
    </nav>
  )
}
