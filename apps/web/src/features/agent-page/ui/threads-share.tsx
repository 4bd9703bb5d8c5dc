import type { ReactNode } from 'react'
import type { AgentView } from '@/client/views'
import { Callout } from '@/ui/callout'

const WHY = {
  sandbox: 'Its harness runs all of them in one sandbox, one at a time.',
  home: 'On a subscription they share one home folder, where the harness keeps its history.',
}

export function ThreadsShare({ what }: { what: NonNullable<AgentView['threadsShare']> }): ReactNode {
  return (
    <Callout title="This agent’s threads are not private from each other.">
      {WHY[what]} Whoever may talk to it can have it read what was said in any thread, private ones too.
    </Callout>
  )
}
