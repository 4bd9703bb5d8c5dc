import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { MessageSquare, SearchX } from 'lucide-react'
import { useSearchParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { BY_CURSOR, LoadedPages } from '@/client/loaded'
import { paths } from '@/client/paths'
import { useCan } from '@/client/signed-in'
import { ButtonLink } from '@/ui/button'
import { Empty } from '@/ui/page'
import { SearchBox } from '@/ui/search-box'
import { setParams } from '@/ui/set-params'
import { ThreadRows } from './thread-rows'

const LONGEST_SEARCH = 200

/** The threads that the reader may open: one agent's, or with no agent all. */
export function AgentThreads({ agent }: { agent?: string }): ReactNode {
  const search = useSearchParams().get('search')?.trim() || undefined
  const threads = useInfiniteQuery(
    trpc.threads.list.infiniteQueryOptions(
      { agent, search },
      { ...BY_CURSOR, placeholderData: keepPreviousData },
    ),
  )
  const empty = search ? (
    <Empty
      icon={SearchX}
      title="No thread matches"
      about="The search is for the whole phrase, in the names and messages of threads that you can open."
    />
  ) : (
    <NoThreads agent={agent} />
  )
  return (
    <div className="grid grid-cols-1 gap-3">
      <SearchBox
        label="Search threads"
        value={search ?? ''}
        maxLength={LONGEST_SEARCH}
        onSearch={(text) => setParams({ search: text })}
      />
      <LoadedPages query={threads} empty={empty}>
        {(items) => <ThreadRows threads={items} />}
      </LoadedPages>
    </div>
  )
}

function NoThreads({ agent }: { agent?: string }): ReactNode {
  const known = useQuery(trpc.agents.list.queryOptions()).data?.find(({ name }) => name === agent)
  const mayTalk = useCan()('agent.talk') && (!known || known.access.rights.includes('talk'))
  if (!mayTalk)
    return (
      <Empty
        icon={MessageSquare}
        title="No thread is shared with you"
        about="A thread is private until whoever started it shares it."
      />
    )
  return (
    <Empty
      icon={MessageSquare}
      title="No threads yet"
      about="Each is one conversation, and only you can open it until you share it."
      actions={
        <ButtonLink variant="primary" href={paths.newThread(agent)}>
          Send a first message
        </ButtonLink>
      }
    />
  )
}
