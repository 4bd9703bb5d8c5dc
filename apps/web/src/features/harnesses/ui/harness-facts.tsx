import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import type { HarnessView } from '@/client/views'
import { NeedList } from '@/features/nodes/ui'
import { classes } from '@/ui/classes'
import { Fact } from '@/ui/page'

interface Props {
  harness: Omit<HarnessView, 'outside' | 'nodes'>
  className?: string
  /** Further facts. */
  children?: ReactNode
}

export function HarnessFacts({ harness, className, children }: Props): ReactNode {
  const { providerKinds, capabilities, subscription, needs } = harness
  const kinds = useQuery(trpc.providers.kinds.queryOptions()).data ?? []
  const providers = kinds.filter((kind) => providerKinds.includes(kind.name) && !kind.subscription)
  const abilities = [
    'Tools',
    capabilities.thinking && 'thinking',
    capabilities.plans && 'plans',
    capabilities.images && 'images',
  ]
  return (
    <dl className={classes('grid grid-cols-2 gap-4', className)}>
      <Fact label="Providers">{providers.map(({ title }) => title).join(', ')}</Fact>
      <Fact label="Supports">
        {abilities.filter(Boolean).join(', ')}
        {capabilities.oneSandbox && (
          <span className="block text-xs text-warn">An agent’s threads share one sandbox.</span>
        )}
      </Fact>
      <Fact label="Subscription">{subscription ?? <span className="text-muted">None</span>}</Fact>
      <Fact label="Needs" className={classes(needs.length > 0 && 'col-span-full')}>
        {needs.length > 0 ? (
          <NeedList needs={needs} />
        ) : (
          <span className="text-muted">Nothing beyond the sandbox</span>
        )}
      </Fact>
      {children}
    </dl>
  )
}
