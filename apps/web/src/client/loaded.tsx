import type { ReactNode } from 'react'
import { Button, Spinner } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { Ago } from '@/ui/time'
import { failureOf } from './failure'

interface QueryState<Data> {
  data: Data | undefined
  error: unknown
  dataUpdatedAt: number
  isFetching: boolean
  refetch: () => Promise<unknown>
}

export function LoadFailure({ query }: { query: QueryState<unknown> }): ReactNode {
  const retry = (
    <Button small busy={query.isFetching} onClick={() => void query.refetch()}>
      Try again
    </Button>
  )
  return (
    <Callout tone={query.data === undefined ? 'bad' : 'warn'} action={retry}>
      {failureOf(query.error).message}
      {query.data !== undefined && (
        <span className="text-muted">
          {' '}
          This was last read <Ago at={query.dataUpdatedAt} />.
        </span>
      )}
    </Callout>
  )
}

export function Loading(): ReactNode {
  return (
    <output className="flex items-center gap-2 p-4 text-muted">
      <Spinner /> Loading…
    </output>
  )
}

/** In place of data that has not come. */
export function Pending({ query }: { query: QueryState<unknown> }): ReactNode {
  return query.error ? <LoadFailure query={query} /> : <Loading />
}

/** A query's data once there is some. If reading it again fails, the old data stays, with its age. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: QueryState<Data>
  children: (data: Data) => ReactNode
}): ReactNode {
  return (
    <>
      {Boolean(query.error) && <LoadFailure query={query} />}
      {query.data === undefined ? !query.error && <Loading /> : children(query.data)}
    </>
  )
}

interface Paged<Item> {
  items: Item[]
  nextCursor: string | null
}

/** The options for an infinite query over any of the API's paged lists. */
export const BY_CURSOR = { getNextPageParam: (page: Paged<unknown>): string | null => page.nextCursor }

interface PagesProps<Item> {
  query: QueryState<{ pages: Paged<Item>[] }> & {
    hasNextPage: boolean
    isFetchingNextPage: boolean
    fetchNextPage: () => Promise<unknown>
  }
  empty: ReactNode
  children: (items: Item[]) => ReactNode
}

export function LoadedPages<Item>({ query, empty, children }: PagesProps<Item>): ReactNode {
  return (
    <Loaded query={query}>
      {({ pages }) => (
        <>
          {pages[0]?.items.length ? children(pages.flatMap(({ items }) => items)) : empty}
          {query.hasNextPage && (
            <Button
              className="my-1 justify-self-center"
              busy={query.isFetchingNextPage}
              onClick={() => void query.fetchNextPage()}
            >
              Show more
            </Button>
          )}
        </>
      )}
    </Loaded>
  )
}
