import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { api } from '@/client/api'
import { useCan } from '@/client/signed-in'
import { useParam } from '@/client/use-param'
import type { HarnessView } from '@/client/views'
import { Button } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { ConfirmButton } from '@/ui/confirm'
import { Dialog } from '@/ui/dialog'
import { plural } from '@/ui/format'
import { Fact } from '@/ui/page'
import { Badge } from '@/ui/status'
import { HarnessFacts } from './harness-facts'
import { HarnessOnNode } from './harness-on-node'
import { Offer } from './offer'

/** Beyond these, a node shows unasked only if there is something to tell of it. */
const FIRST_NODES = 3

export function HarnessCard({ harness }: { harness: HarnessView }): ReactNode {
  const { name, title, description, version, outside } = harness
  const manages = useCan()('harness.manage')
  const update = useMutation({ mutationFn: (url: string) => api.harnesses.preview.mutate({ url }) })
  return (
    <section aria-label={`Harness ${name}`} className="card">
      <div className="flex min-h-12 flex-wrap items-center gap-2 border-b px-4 py-2">
        <h2 className="text-base font-semibold wrap-anywhere">{title}</h2>
        <code className="text-xs text-muted wrap-anywhere">{name}</code>
        {version && <Badge>{version}</Badge>}
        {outside && <Badge warn>outside</Badge>}
        {outside && manages && (
          <div className="ml-auto flex gap-2">
            <Button small busy={update.isPending} onClick={() => update.mutate(outside.url)}>
              Update
            </Button>
            <ConfirmButton
              verb="Remove"
              title={`Remove ${name}?`}
              onConfirm={() => api.harnesses.remove.mutate({ name })}
            >
              No agent can pick it any more, and its author’s key is forgotten. An agent that uses it needs
              another harness first.
            </ConfirmButton>
          </div>
        )}
      </div>
      <div className="grid grid-cols-1 gap-4 p-4">
        {update.error && <Callout tone="bad">{update.error.message}</Callout>}
        {update.data?.isNew === false && (
          <Callout tone="good">
            {name} {update.data.version} is up to date.
          </Callout>
        )}
        {description && <p className="text-muted wrap-anywhere">{description}</p>}
        <HarnessFacts harness={harness} className="lg:grid-cols-4">
          {outside && (
            <>
              <Fact label="Manifest" className="col-span-2">
                <code className="text-xs">{outside.url}</code>
              </Fact>
              <Fact label="Author’s key" className="col-span-2">
                <code className="text-xs">{outside.key}</code>
              </Fact>
            </>
          )}
        </HarnessFacts>
      </div>
      {harness.nodes.length > 0 && <Nodes harness={harness} />}
      {outside && update.data?.isNew && (
        <Dialog title={`Update ${name}`} onClose={update.reset}>
          <Offer url={outside.url} offer={update.data} onClose={update.reset} />
        </Dialog>
      )}
    </section>
  )
}

function Nodes({ harness }: { harness: HarnessView }): ReactNode {
  const [showsAll, setShowsAll] = useState(false)
  const [checked, setChecked] = useParam('check')
  const idOn = (node: string): string => `${harness.name}/${node}`
  const shown = harness.nodes.filter(
    ({ node, install, needs }, index) =>
      showsAll || index < FIRST_NODES || install || needs || checked === idOn(node),
  )
  const hidden = harness.nodes.length - shown.length
  return (
    <ul aria-label="On each node" className="divide-y rounded-b-lg border-t bg-subtle">
      {shown.map((place) => (
        <HarnessOnNode
          key={place.node}
          harness={harness}
          place={place}
          showsCheck={checked === idOn(place.node)}
          onShowCheck={(show) => setChecked(show ? idOn(place.node) : '')}
        />
      ))}
      {hidden > 0 && (
        <li className="px-1.5 py-1">
          <Button small variant="quiet" onClick={() => setShowsAll(true)}>
            Show {plural(hidden, 'more node')}
          </Button>
        </li>
      )}
    </ul>
  )
}
