import { useInfiniteQuery } from '@tanstack/react-query'
import { Download, RotateCw, ScrollText } from 'lucide-react'
import { useSearchParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { BY_CURSOR, LoadedPages } from '@/client/loaded'
import { useCan } from '@/client/signed-in'
import { Button, ButtonLink, DownloadLink } from '@/ui/button'
import { Empty, Page } from '@/ui/page'
import { EntryTable } from './entry-table'
import { FilterBar } from './filter-bar'
import { filtersIn, queryOf } from './filters'
import { Retention } from './retention'

const FORMATS = { csv: 'CSV', jsonl: 'JSON lines' }

export function AuditScreen(): ReactNode {
  if (useCan()('audit.read')) return <AuditLog />
  return (
    <Page title="Audit log">
      <Empty icon={ScrollText} title="Only owners and admins can read the audit log" />
    </Page>
  )
}

function AuditLog(): ReactNode {
  const filters = filtersIn(useSearchParams())
  const query = queryOf(filters)
  const isFiltered = Object.keys(query).length > 0
  const entries = useInfiniteQuery(
    trpc.audit.list.infiniteQueryOptions(query, { ...BY_CURSOR, staleTime: 0 }),
  )
  const actions = (
    <>
      {entries.isSuccess &&
        Object.entries(FORMATS).map(([format, title]) => (
          <DownloadLink
            key={format}
            icon={Download}
            aria-label={`Export ${title}`}
            href={`/api/audit/export?${new URLSearchParams({ ...query, format })}`}
          >
            {title}
          </DownloadLink>
        ))}
      <Button icon={RotateCw} busy={entries.isRefetching} onClick={() => void entries.refetch()}>
        Refresh
      </Button>
    </>
  )
  return (
    <Page
      title="Audit log"
      about={
        <>
          Who did what, newest first. <Retention />
        </>
      }
      actions={actions}
    >
      <FilterBar filters={filters} />
      {isFiltered && (
        <div className="-my-3 flex items-center gap-2 text-muted">
          Exports follow these filters.
          <ButtonLink small href="/audit">
            Clear filters
          </ButtonLink>
        </div>
      )}
      <LoadedPages
        query={entries}
        empty={
          <Empty
            icon={ScrollText}
            title={isFiltered ? 'No entry matches' : 'Nothing has been recorded yet'}
          />
        }
      >
        {(rows) => <EntryTable entries={rows} filters={filters} />}
      </LoadedPages>
    </Page>
  )
}
