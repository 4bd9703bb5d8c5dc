import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { paths } from '@/client/paths'
import { useCan } from '@/client/signed-in'
import { AgentThreads } from '@/features/threads/ui'
import { ButtonLink } from '@/ui/button'
import { Page } from '@/ui/page'

export function ThreadsScreen(): ReactNode {
  const start = useCan()('agent.talk') && (
    <ButtonLink variant="primary" icon={Plus} href={paths.newThread()}>
      New thread
    </ButtonLink>
  )
  return (
    <Page title="Threads" about="Yours and those shared with you, the most recent first." actions={start}>
      <AgentThreads />
    </Page>
  )
}
