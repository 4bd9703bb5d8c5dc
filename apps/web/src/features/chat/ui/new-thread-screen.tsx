import { useQuery } from '@tanstack/react-query'
import { Bot } from 'lucide-react'
import { useRouter, useSearchParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { Pending } from '@/client/loaded'
import { paths } from '@/client/paths'
import type { AgentView } from '@/client/views'
import { AgentModel, AgentStatus } from '@/features/agents/ui'
import { ButtonLink } from '@/ui/button'
import { Field, Select } from '@/ui/field'
import { Empty } from '@/ui/page'
import { ChatHeader } from './chat-header'
import { Composer } from './composer/composer'

export function NewThreadScreen(): ReactNode {
  const agents = useQuery(trpc.agents.list.queryOptions())
  return (
    <>
      <ChatHeader title="New thread" />
      {agents.data ? <NewThread agents={agents.data} /> : <Pending query={agents} />}
    </>
  )
}

function NewThread({ agents }: { agents: AgentView[] }): ReactNode {
  const router = useRouter()
  const asked = useSearchParams().get('agent')
  // An agent that was asked for is never swapped for another: the message would go to the wrong one.
  const agent = asked ? agents.find(({ name }) => name === asked) : agents[0]
  if (!agent) {
    const create = (
      <ButtonLink variant="primary" href={paths.newAgent}>
        New agent
      </ButtonLink>
    )
    return (
      <div className="p-4">
        <Empty
          icon={Bot}
          title={asked ? `There is no agent named ${asked}` : 'There is no agent to talk to yet'}
          actions={create}
        />
      </div>
    )
  }
  return (
    <Composer agent={agent} onSent={({ threadId }) => router.push(paths.thread(threadId))}>
      <div className="mx-auto grid w-full max-w-xs flex-1 grid-cols-1 content-center gap-3 p-4">
        <Field label="Agent">
          <Select
            value={agent.name}
            onChange={({ target }) => history.replaceState(null, '', paths.newThread(target.value))}
          >
            {agents.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
        <p className="flex flex-wrap items-center justify-between gap-2">
          <AgentStatus agent={agent} />
          <AgentModel agent={agent} />
        </p>
      </div>
    </Composer>
  )
}
