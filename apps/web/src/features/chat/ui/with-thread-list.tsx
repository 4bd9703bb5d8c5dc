import { useInfiniteQuery } from '@tanstack/react-query'
import { Plus } from 'lucide-react'
import { useParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { BY_CURSOR, LoadedPages } from '@/client/loaded'
import { paths } from '@/client/paths'
import { useCan } from '@/client/signed-in'
import { ThreadRows } from '@/features/threads/ui'
import { ButtonLink } from '@/ui/button'

/** Fills the window, with the list of threads beside a conversation where there is room. */
export function WithThreadList({ children }: { children: ReactNode }): ReactNode {
  const { id } = useParams<{ id?: string }>()
  const threads = useInfiniteQuery(trpc.threads.list.infiniteQueryOptions({}, BY_CURSOR))
  const agent = threads.data?.pages.flatMap(({ items }) => items).find((thread) => thread.id === id)?.agent
  return (
    <div className="flex min-h-0 flex-[1_1_0px]">
      <nav aria-label="Threads" className="flex w-64 shrink-0 flex-col border-r max-lg:hidden">
        <div className="flex h-12 shrink-0 items-center justify-between border-b pr-2 pl-4.5 font-semibold">
          Threads
          {useCan()('agent.talk') && (
            <ButtonLink small variant="quiet" icon={Plus} href={paths.newThread(agent)}>
              New thread
            </ButtonLink>
          )}
        </div>
        <div className="grid grid-cols-1 content-start gap-2 overflow-y-auto p-2">
          <LoadedPages query={threads} empty={<p className="p-2.5 text-muted">No threads yet.</p>}>
            {(items) => <ThreadRows narrow threads={items} current={id} />}
          </LoadedPages>
        </div>
      </nav>
      <div className="flex min-w-0 flex-1 flex-col">{children}</div>
    </div>
  )
}
