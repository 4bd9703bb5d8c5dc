import { ArrowLeft } from 'lucide-react'
import Link from 'next/link'
import type { ReactNode } from 'react'
import { Title } from '@/ui/page'

export function ChatHeader({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="flex h-12 shrink-0 items-center gap-3 border-b px-4">
      <Title>{title}</Title>
      <Link
        href="/threads"
        aria-label="All threads"
        className="-mx-1.5 rounded-md p-1.5 text-muted hover:bg-hover lg:hidden"
      >
        <ArrowLeft aria-hidden className="size-4" />
      </Link>
      <h1 className="min-w-0 flex-1 truncate text-base font-semibold">{title}</h1>
      {children}
    </div>
  )
}
