import type { Right } from '@paddock/contracts/access'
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
import type { AgentView } from '@/client/views'
import {
  AgentActions,
  AgentLogs,
  AgentModel,
  AgentSettings,
  AgentStatus,
  NetworkLog,
} from '@/features/agents/ui'
import { StandingRules } from '@/features/approvals/ui'
import { EmergencyStop } from '@/features/controls/ui'
import { FileBrowser } from '@/features/files/ui'
import { Ownership, ShareButton } from '@/features/teams/ui'
import { AgentThreads } from '@/features/threads/ui'
import { ButtonLink } from '@/ui/button'
import { Fact, Page } from '@/ui/page'
import { Tabs } from '@/ui/tabs'
import { AgentNotices } from './agent-notices'
import { UseFromCode } from './use-from-code'

interface Tab {
  id: string
  title: string
  /** Left out: for anyone who knows of the agent, as an admin does. */
  needs?: Right
  show: (agent: AgentView) => ReactNode
}

const TABS: Tab[] = [
  { id: 'threads', title: 'Threads', needs: 'view', show: ({ name }) => <AgentThreads agent={name} /> },
  { id: 'files', title: 'Files', needs: 'talk', show: (agent) => <FileBrowser agent={agent} /> },
  { id: 'logs', title: 'Logs', needs: 'configure', show: ({ name }) => <AgentLogs name={name} /> },
  { id: 'network', title: 'Network', show: ({ name }) => <NetworkLog name={name} /> },
  { id: 'rules', title: 'Standing approvals', show: ({ name }) => <StandingRules agent={name} /> },
  { id: 'code', title: 'Use from code', needs: 'talk', show: ({ name }) => <UseFromCode agent={name} /> },
  { id: 'settings', title: 'Settings', needs: 'configure', show: (agent) => <AgentSettings agent={agent} /> },
]

export function AgentScreen(): ReactNode {
  const name = decodeURIComponent(useParams<{ name: string }>().name)
  const query = useQuery(trpc.agents.get.queryOptions({ name }))
  const tabs = TABS.filter(({ needs }) => !needs || query.data?.access.rights.includes(needs))
  const asked = useSearchParams().get('tab')
  const tab = tabs.find(({ id }) => id === asked) ?? tabs[0]

  if (query.error && failureOf(query.error).code === 'not_found') {
    return (
      <Page
        title={name}
        about="No agent of this name is yours or shared with you. It may have been renamed or removed."
        actions={<ButtonLink href="/agents">All agents</ButtonLink>}
      />
    )
  }
  return (
    <Page
      title={name}
      about={query.data && <Ownership access={query.data.access} />}
      actions={query.data && <Actions agent={query.data} />}
    >
      <Loaded query={query}>
        {(agent) => (
          <>
            <AgentFacts agent={agent} />
            <AgentNotices agent={agent} />
            <Tabs label="Agent" tabs={tabs} current={tab?.id ?? ''} />
            {tab?.show(agent)}
          </>
        )}
      </Loaded>
    </Page>
  )
}

function Actions({ agent }: { agent: AgentView }): ReactNode {
  const { name, node, halt, access } = agent
  const nodes = useQuery(trpc.nodes.list.queryOptions()).data
  const mayHalt =
    useCan()('team.oversee') ||
    access.rights.includes('configure') ||
    nodes?.some((host) => host.name === node && host.access.mine)
  return (
    <>
      {mayHalt && <EmergencyStop target={{ kind: 'agent', name }} halt={halt} />}
      <AgentActions agent={agent} />
      <ShareButton small={false} kind="agent" name={name} access={access} />
      {access.rights.includes('talk') && (
        <ButtonLink variant="primary" icon={Plus} href={paths.newThread(name)}>
          New thread
        </ButtonLink>
      )}
    </>
  )
}

function AgentFacts({ agent }: { agent: AgentView }): ReactNode {
  const harness = useQuery(trpc.harnesses.list.queryOptions()).data?.find(
    ({ name }) => name === agent.harness,
  )
  return (
    <dl className="flex flex-wrap gap-x-6 gap-y-4 sm:gap-x-10">
      <Fact label="Status">
        <AgentStatus agent={agent} />
      </Fact>
      <Fact label="Wanted">{agent.wanted === 'running' ? 'Running' : 'Stopped'}</Fact>
      <Fact label="Model">
        <AgentModel agent={agent} />
      </Fact>
      {agent.effort && <Fact label="Effort">{agent.effort}</Fact>}
      <Fact label="Harness">
        <Link href="/harnesses" className="link">
          {harness?.title ?? agent.harness}
        </Link>
      </Fact>
      <Fact label="Node">
        <Link href="/nodes" className="link">
          {agent.node ?? 'Revoked'}
        </Link>
      </Fact>
      <Fact label="Folder" className="flex-1 basis-80">
        {agent.folder ? <code className="text-xs">{agent.folder}</code> : 'Not known yet'}
      </Fact>
    </dl>
  )
}
