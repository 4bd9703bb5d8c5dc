import { useQuery } from '@tanstack/react-query'
import { CircleUser, Search } from 'lucide-react'
import Link from 'next/link'
import { usePathname } from 'next/navigation'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { useCan, useMe } from '@/client/signed-in'
import { TeamSwitcher } from '@/features/teams/ui'
import { Logo } from '@/ui/logo'
import { PLACES, type Place } from './places'

const ROW =
  'flex h-8 items-center gap-2.5 rounded-md px-2.5 font-medium text-muted hover:bg-hover hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink'

export function Navigation({ onSearch, onGo }: { onSearch: () => void; onGo?: () => void }): ReactNode {
  const path = usePathname()
  const { user } = useMe()
  const can = useCan()
  const waiting = useQuery(trpc.approvals.list.queryOptions()).data?.length ?? 0

  function link({ title, href, icon: Icon, also }: Omit<Place, 'needs'>): ReactNode {
    const here = path === href || path === also || path.startsWith(`${href}/`)
    return (
      <Link key={href} href={href} onClick={onGo} aria-current={here ? 'page' : undefined} className={ROW}>
        <Icon aria-hidden className="size-4 shrink-0" />
        <span className="flex-1 truncate">{title}</span>
        {href === '/approvals' && waiting > 0 && (
          <span className="min-w-5 rounded-full bg-accent px-1.5 text-center text-xs leading-5 text-canvas tabular-nums">
            {waiting}
            <span className="sr-only"> waiting</span>
          </span>
        )}
      </Link>
    )
  }
  return (
    <nav aria-label="Main" className="flex h-full flex-col gap-4 overflow-y-auto px-2.5 pb-2.5">
      <div className="-mb-3 flex h-12 shrink-0 items-center px-2">
        <Logo />
      </div>
      <div className="-mb-2">
        <TeamSwitcher />
      </div>
      <button
        type="button"
        onClick={onSearch}
        className="flex h-8 shrink-0 items-center gap-2.5 rounded-md border bg-canvas px-2.25 text-muted hover:text-ink"
      >
        <Search aria-hidden className="size-4" />
        <span className="flex-1 text-left">Search</span>
        <kbd className="font-sans text-xs max-md:hidden">
          {navigator.userAgent.includes('Mac') ? '⌘K' : 'Ctrl K'}
        </kbd>
      </button>
      {PLACES.map((group, index) => (
        <div key={index} className="grid grid-cols-1 gap-0.5">
          {group.filter(({ needs }) => can(needs)).map(link)}
        </div>
      ))}
      <div className="mt-auto">{link({ title: user.name, href: '/account', icon: CircleUser })}</div>
    </nav>
  )
}
