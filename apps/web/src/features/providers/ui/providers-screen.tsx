import { useMutation, useQuery } from '@tanstack/react-query'
import { KeyRound, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { api, trpc } from '@/client/api'
import { Loaded } from '@/client/loaded'
import { useCan } from '@/client/signed-in'
import { useFlag } from '@/client/use-flag'
import type { ProviderView } from '@/client/views'
import { Ownership, ShareButton, isUsable } from '@/features/teams/ui'
import { Button } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { ConfirmButton } from '@/ui/confirm'
import { Dialog } from '@/ui/dialog'
import { formatDollars } from '@/ui/format'
import { Empty, Fact, Page } from '@/ui/page'
import { Badge } from '@/ui/status'
import { AddProviderForm } from './add-provider-form'
import { Connected } from './connection-test'
import { EditProviderForm } from './edit-provider-form'
import { ModelPrices } from './model-prices'
import { ScriptBadge, ScriptHint } from './script-label'
import { SubscriptionWarning } from './subscription-warning'

export function ProvidersScreen(): ReactNode {
  const providers = useQuery(trpc.providers.list.queryOptions())
  const kinds = useQuery(trpc.providers.kinds.queryOptions())
  const [adding, setAdding] = useFlag('add')
  const nodes = useQuery(trpc.nodes.list.queryOptions())
  const can = useCan()
  const add = can('provider.add') && (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add a provider
    </Button>
  )
  const titleOf = (kind: string): string => kinds.data?.find(({ name }) => name === kind)?.title ?? kind
  return (
    <Page
      title="Providers"
      about="Model APIs. Keys are encrypted and never leave the server."
      actions={providers.data?.length ? add : null}
    >
      <Loaded query={providers}>
        {(list) =>
          list.length > 0 ? (
            list.map((provider) => (
              <ProviderCard key={provider.name} provider={provider} kind={titleOf(provider.kind)} />
            ))
          ) : (
            <Empty
              icon={KeyRound}
              title="No provider is yours or shared with you"
              about={
                can('provider.manage')
                  ? 'Add an API key, a local server such as Ollama, or the practice script, which needs no key.'
                  : `Ask an admin to share one${add ? ', or add a model server that runs on your own machine' : ''}.`
              }
              actions={add}
            />
          )
        }
      </Loaded>
      <ModelPrices
        providers={
          providers.data?.flatMap(({ name, scripted, subscription }) =>
            scripted || subscription ? [] : name,
          ) ?? []
        }
      />
      {adding && add && !kinds.isPending && !nodes.isPending && (
        <Dialog title="Add a provider" onClose={() => setAdding(false)}>
          <Loaded query={kinds}>
            {(all) => (
              <AddProviderForm
                kinds={all}
                nodes={nodes.data?.filter(isUsable) ?? []}
                onDone={() => setAdding(false)}
              />
            )}
          </Loaded>
        </Dialog>
      )}
    </Page>
  )
}

function ProviderCard({ provider, kind }: { provider: ProviderView; kind: string }): ReactNode {
  const { name, scripted, subscription, agents, onNode, access } = provider
  const isCalled = !scripted && !subscription
  const can = useCan()
  const mayChange = can('provider.manage') || (can('provider.add') && access.mine && onNode)
  const [editing, setEditing] = useState(false)
  const test = useMutation({ mutationFn: () => api.providers.models.query({ name }) })
  function stopEditing(): void {
    setEditing(false)
    test.reset()
  }
  return (
    <section aria-label={`Provider ${name}`} className="card">
      <div className="flex min-h-12 flex-wrap items-center gap-2 border-b px-4 py-2">
        <h2 className="text-base font-semibold wrap-anywhere">{name}</h2>
        {scripted ? <ScriptBadge /> : <Badge>{kind}</Badge>}
        <span className="ml-1 flex flex-auto">
          <Ownership access={access} />
        </span>
        <div className="flex flex-wrap gap-2">
          <ShareButton kind="provider" name={name} access={access} />
          {isCalled && isUsable(provider) && (
            <Button small busy={test.isPending} onClick={() => test.mutate()}>
              Test connection
            </Button>
          )}
          {isCalled && mayChange && (
            <Button small onClick={() => setEditing(true)}>
              Edit
            </Button>
          )}
          {mayChange && (
            <ConfirmButton
              verb="Remove"
              title={`Remove ${name}?`}
              onConfirm={() => api.providers.remove.mutate({ name })}
            >
              {agents.length > 0
                ? `First give these agents another provider: ${agents.join(', ')}.`
                : 'Its settings and key are deleted. The record of its usage stays.'}
            </ConfirmButton>
          )}
        </div>
      </div>
      <div className="grid grid-cols-1 gap-4 p-4">
        {scripted && (
          <p className="text-muted">
            <ScriptHint />
          </p>
        )}
        {subscription && (
          <>
            <SubscriptionWarning />
            <dl>
              <Fact label="Agents, each signed in by its owner">{agents.join(', ') || 'None'}</Fact>
            </dl>
          </>
        )}
        {isCalled && <ProviderFacts provider={provider} />}
        {test.data && <Connected models={test.data} />}
        {test.error && <Callout tone="bad">{test.error.message}</Callout>}
      </div>
      {editing && (
        <Dialog title={`Edit ${name}`} onClose={stopEditing}>
          <EditProviderForm provider={provider} onDone={stopEditing} />
        </Dialog>
      )}
    </section>
  )
}

function ProviderFacts({ provider }: { provider: ProviderView }): ReactNode {
  const { baseUrl, hasKey, onNode, node, priceIn, priceOut, agents } = provider
  return (
    <dl className="grid grid-cols-2 gap-4 lg:grid-cols-[4fr_2fr_2fr_3fr_2fr]">
      <Fact label="Base URL">{baseUrl}</Fact>
      <Fact label="Called from">{onNode ? (node ?? 'A revoked node') : 'The server'}</Fact>
      <Fact label="Key">{hasKey ? 'Stored' : 'None'}</Fact>
      <Fact label="Per million tokens">
        {priceIn === null || priceOut === null
          ? 'By model, under Prices'
          : `${formatDollars(priceIn)} in · ${formatDollars(priceOut)} out`}
      </Fact>
      <Fact label="Agents">{agents.join(', ') || 'None'}</Fact>
    </dl>
  )
}
