import type { ReactNode } from 'react'
import { useCan } from '@/client/signed-in'
import type { AgentView } from '@/client/views'
import { Callout } from '@/ui/callout'

/** In the composer's place. */
export function CannotTalk({ agent: { name, access } }: { agent: AgentView }): ReactNode {
  return (
    <div className="mx-auto w-full max-w-3xl px-4 pb-4">
      <Callout>
        {useCan()('agent.talk')
          ? `You may not talk to ${name}. Ask its owner, ${access.owner.name}, for that right.`
          : 'Your role lets you read, but not send messages. An admin can change it.'}
      </Callout>
    </div>
  )
}
