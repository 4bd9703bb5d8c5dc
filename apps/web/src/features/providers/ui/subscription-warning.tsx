import type { ReactNode } from 'react'
import { Callout } from '@/ui/callout'

export function SubscriptionWarning(): ReactNode {
  return (
    <Callout tone="warn" title="A subscription’s credential lies inside the sandbox.">
      The agent can read it, and so can whoever may talk to the agent. Its calls do not pass through Paddock:
      no budget holds them, and no usage is recorded.
    </Callout>
  )
}
