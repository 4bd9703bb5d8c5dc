import { useQuery } from '@tanstack/react-query'
import { Plus } from 'lucide-react'
import Link from 'next/link'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { LoadFailure, Loading } from '@/client/loaded'
import { paths } from '@/client/paths'
import { useCan } from '@/client/signed-in'
import { ThreadRows } from '@/features/threads/ui'
import { UsageTotals } from '@/features/usage/ui'
import { ButtonLink } from '@/ui/button'
import { Page, Section } from '@/ui/page'
import { FirstRunGuide } from './first-run-guide'
import { NeedsYou } from './needs-you'

export function HomeScreen(): ReactNode {
  const nodes = useQuery(trpc.nodes.list.queryOptions())
  const providers = useQuery(trpc.providers.list.queryOptions())
  const agents = useQuery(trpc.agents.list.queryOptions())
  const approvals = useQuery(trpc.approvals.list.queryOptions())
  const threads = useQuery(trpc.threads.list.queryOptions({ limit: 8 }))
  const usage = useQuery(trpc.usage.summary.queryOptions({ days: 30 }))
  const mayTalk = useCan()('agent.talk')

  const failed = [nodes, providers, agents, approvals, threads, usage].find(({ error }) => error)
  const failure = failed && <LoadFailure query={failed} />
  if (!nodes.data || !providers.data || !agents.data || !approvals.data || !threads.data) {
    return <Page title="Home">{failure ?? <Loading />}</Page>
  }

  const progress = {
    machine: nodes.data.length > 0,
    provider: providers.data.length > 0,
    agent: agents.data.length > 0,
    message: threads.data.items.length > 0,
  }
  const start = mayTalk && progress.message && (
    <ButtonLink variant="primary" icon={Plus} href={paths.newThread()}>
      New thread
    </ButtonLink>
  )
  return (
    <Page title="Home" actions={start}>
      {failure}
      <FirstRunGuide progress={progress} />
      <NeedsYou
        approvals={approvals.data}
        agents={agents.data}
        nodes={nodes.data}
        quiet={!progress.message}
      />
      {progress.message && (
        <>
          <Section
            title="Last 30 days"
            actions={
              <Link href="/usage" className="link text-muted">
                All usage
              </Link>
            }
          >
            {usage.data && <UsageTotals total={usage.data.total} />}
          </Section>
          <Section
            title="Recent threads"
            actions={
              <Link href="/threads" className="link text-muted">
                All threads
              </Link>
            }
          >
            <ThreadRows threads={threads.data.items} />
          </Section>
        </>
      )}
    </Page>
  )
}
