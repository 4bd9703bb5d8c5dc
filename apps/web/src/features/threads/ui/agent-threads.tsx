import { useInfiniteQuery } from '@tanstack/react-query'
import { MessageSquare } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { BY_CURSOR, LoadedPages } from '@/client/loaded'
import { paths } from '@/client/paths'
import { useCan } from '@/client/signed-in'
import { ButtonLink } from '@/ui/button'
import { Empty } from '@/ui/page'
import { ThreadRows } from './thread-rows'

/** One agent's threads, or with no agent everyone's. */
export function AgentThreads({ agent }: { agent?: string }): ReactNode {
  const threads = useInfiniteQuery(trpc.threads.list.infiniteQueryOptions({ agent }, BY_CURSOR))
  const start = useCan()('agent.talk') && (
    <ButtonLink variant="primary" href={paths.newThread(agent)}>
      Send a first message
    </ButtonLink>
  )
  const empty = (
    <Empty
      icon={MessageSquare}
      title="No threads yet"
      about="Each thread is one conversation, in a sandbox of its own."
      actions={start}
    />
  )
  return (
    <LoadedPages query={threads} empty={empty}>
      {(items) => <ThreadRows threads={items} />}
    </LoadedPages>
  )
}
