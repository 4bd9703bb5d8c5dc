import { useQuery } from '@tanstack/react-query'
import { Plus } from 'lucide-react'
import Link from 'next/link'
import { useParams, useSearchParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { failureOf } from '@/client/failure'
import { Loaded } from '@/client/loaded'
import { paths } from '@/client/paths'
import { useCan } from '@/client/signed-in'
import type { AgentView, Permission } from '@/client/views'
import {
  AgentActions,
  AgentLogs,
  AgentModel,
  AgentProblem,
  AgentSettings,
  AgentStatus,
  NetworkLog,
} from '@/features/agents/ui'
import { StandingRules } from '@/features/approvals/ui'
import { FileBrowser } from '@/features/files/ui'
import { AgentThreads } from '@/features/threads/ui'
import { ButtonLink } from '@/ui/button'
import { Fact, Page } from '@/ui/page'
import { Tabs } from '@/ui/tabs'

interface Tab {
  id: string
  title: string
  needs: Permission
  show: (agent: AgentView) => ReactNode
}

const TABS: Tab[] = [
  { id: 'threads', title: 'Threads', needs: 'agent.read', show: ({ name }) => <AgentThreads agent={name} /> },
  { id: 'files', title: 'Files', needs: 'agent.talk', show: ({ name }) => <FileBrowser agent={name} /> },
  { id: 'logs', title: 'Logs', needs: 'agent.configure', show: ({ name }) => <AgentLogs name={name} /> },
  { id: 'network', title: 'Network', needs: 'agent.read', show: ({ name }) => <NetworkLog name={name} /> },
  {
    id: 'rules',
    title: 'Standing approvals',
    needs: 'agent.read',
    show: ({ name }) => <StandingRules agent={name} />,
  },
  {
    id: 'settings',
    title: 'Settings',
    needs: 'agent.configure',
    show: (agent) => <AgentSettings agent={agent} />,
  },
]

export function AgentScreen(): ReactNode {
  const name = decodeURIComponent(useParams<{ name: string }>().name)
  const query = useQuery(trpc.agents.get.queryOptions({ name }))
  const can = useCan()
  const tabs = TABS.filter(({ needs }) => can(needs))
  const asked = useSearchParams().get('tab')
  const tab = tabs.find(({ id }) => id === asked) ?? tabs[0]

  if (query.error && failureOf(query.error).code === 'not_found') {
    return (
      <Page
        title={name}
        about="There is no agent of this name. It may have been renamed or removed."
        actions={<ButtonLink href="/agents">All agents</ButtonLink>}
      />
    )
  }
  const actions = query.data && (
    <>
      {can('agent.configure') && <AgentActions agent={query.data} />}
      {can('agent.talk') && (
        <ButtonLink variant="primary" icon={Plus} href={paths.newThread(name)}>
          New thread
        </ButtonLink>
      )}
    </>
  )
  return (
    <Page title={name} actions={actions}>
      <Loaded query={query}>
        {(agent) => (
          <>
            <AgentFacts agent={agent} />
            <AgentProblem agent={agent} />
            <Tabs label="Agent" tabs={tabs} current={tab?.id ?? ''} />
            {tab?.show(agent)}
          </>
        )}
      </Loaded>
    </Page>
  )
}

function AgentFacts({ agent }: { agent: AgentView }): ReactNode {
  return (
    <dl className="flex flex-wrap gap-x-6 gap-y-4 sm:gap-x-10">
      <Fact label="Status">
        <AgentStatus agent={agent} />
      </Fact>
      <Fact label="Wanted">{agent.wanted === 'running' ? 'Running' : 'Stopped'}</Fact>
      <Fact label="Model">
        <AgentModel agent={agent} />
      </Fact>
      <Fact label="Node">
        <Link href="/nodes" className="link">
          {agent.node ?? 'Revoked'}
        </Link>
      </Fact>
      <Fact label="Folder" className="flex-1 basis-48">
        {agent.folder ? <code className="text-xs">{agent.folder}</code> : 'Not known yet'}
      </Fact>
    </dl>
  )
}
