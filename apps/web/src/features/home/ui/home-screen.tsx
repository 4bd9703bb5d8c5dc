import { useQuery } from '@tanstack/react-query'
import { Plus } from 'lucide-react'
import Link from 'next/link'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { LoadFailure, Loading } from '@/client/loaded'
import { paths } from '@/client/paths'
import { useCan, useMe } from '@/client/signed-in'
import { ThreadRows } from '@/features/threads/ui'
import { UsageTotals } from '@/features/usage/ui'
import { ButtonLink } from '@/ui/button'
import { Page, Section } from '@/ui/page'
import { NeedsYou } from './needs-you'
import {
  agentTroubles,
  capTroubles,
  needTroubles,
  nodeTroubles,
  signInTroubles,
  stopTroubles,
} from './troubles'
import { Welcome } from './welcome'

export function HomeScreen(): ReactNode {
  const nodes = useQuery(trpc.nodes.list.queryOptions())
  const providers = useQuery(trpc.providers.list.queryOptions())
  const agents = useQuery(trpc.agents.list.queryOptions())
  const approvals = useQuery(trpc.approvals.list.queryOptions())
  const threads = useQuery(trpc.threads.list.queryOptions({ limit: 8 }))
  const usage = useQuery(trpc.usage.summary.queryOptions({ days: 30 }))
  const budgets = useQuery(trpc.budgets.list.queryOptions())
  const team = useQuery(trpc.teams.current.queryOptions())
  const { user } = useMe()
  const oversees = useCan()('team.oversee')

  const failed = [nodes, providers, agents, approvals, threads, usage, budgets, team].find(
    ({ error }) => error,
  )
  const failure = failed && <LoadFailure query={failed} />
  if (
    !nodes.data ||
    !providers.data ||
    !agents.data ||
    !approvals.data ||
    !threads.data ||
    !budgets.data ||
    !team.data
  ) {
    return <Page title="Home">{failure ?? <Loading />}</Page>
  }

  const hasThreads = threads.data.items.length > 0
  const talkable = agents.data.filter(({ access }) => access.rights.includes('talk'))
  const troubles = [
    ...stopTroubles(team.data.halt, nodes.data, agents.data),
    ...capTroubles(budgets.data.budgets, user.email),
    ...needTroubles(nodes.data),
    ...agentTroubles(agents.data, nodes.data),
    ...signInTroubles(agents.data),
    ...nodeTroubles(nodes.data),
  ]
  const start = talkable.length > 0 && hasThreads && (
    <ButtonLink variant="primary" icon={Plus} href={paths.newThread()}>
      New thread
    </ButtonLink>
  )
  return (
    <Page title="Home" actions={start}>
      {failure}
      <Welcome nodes={nodes.data} providers={providers.data} talkable={talkable} hasThreads={hasThreads} />
      <NeedsYou
        approvals={approvals.data.filter(({ canAnswer }) => canAnswer)}
        troubles={troubles}
        quiet={!hasThreads}
      />
      {hasThreads && (
        <>
          <Section
            title={oversees ? 'Last 30 days' : 'Your last 30 days'}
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
