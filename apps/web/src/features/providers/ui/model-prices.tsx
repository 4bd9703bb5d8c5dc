import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { api, trpc } from '@/client/api'
import { Loaded } from '@/client/loaded'
import { useCan } from '@/client/signed-in'
import { Button } from '@/ui/button'
import { ConfirmButton } from '@/ui/confirm'
import { formatDollars } from '@/ui/format'
import { Section } from '@/ui/page'
import { Badge } from '@/ui/status'
import { type Column, Table } from '@/ui/table'
import { PriceDialog, type PriceLine } from './price-dialog'

const SOURCES = {
  model: 'Set for this model',
  provider: 'Set on the provider',
  list: 'Price list',
  script: 'Free',
}

function rateColumn(title: string, rate: keyof NonNullable<PriceLine['rates']>): Column<PriceLine> {
  return { title, kind: 'number', cell: ({ rates }) => rates && formatDollars(rates[rate]) }
}

const COLUMNS: Column<PriceLine>[] = [
  {
    title: 'Model',
    cell: ({ provider, model }) => (
      <span className="whitespace-nowrap">
        <span className="font-medium">{model}</span>{' '}
        <span className="text-muted max-lg:block">on {provider}</span>
      </span>
    ),
  },
  {
    title: 'Source',
    cell: ({ source }) =>
      source ? <span className="whitespace-nowrap">{SOURCES[source]}</span> : <Badge warn>No price</Badge>,
  },
  rateColumn('Input', 'input'),
  rateColumn('Output', 'output'),
  rateColumn('Cache read', 'cacheRead'),
  rateColumn('Cache write', 'cacheWrite'),
]

const ACTIONS: Column<PriceLine> = {
  title: 'Actions',
  kind: 'actions',
  cell: (line) => <PriceActions line={line} />,
}

/** `providers` are those that charge: a script has no price to set. */
export function ModelPrices({ providers }: { providers: string[] }): ReactNode {
  const prices = useQuery(trpc.prices.list.queryOptions())
  const [adding, setAdding] = useState(false)
  const maySet = useCan()('provider.manage')
  if (providers.length === 0) return null
  return (
    <Section
      title="Prices"
      about="US dollars per million tokens. Under a cap, a model with no price is refused."
      actions={
        maySet && (
          <Button small onClick={() => setAdding(true)}>
            Price a model
          </Button>
        )
      }
    >
      <Loaded query={prices}>
        {(all) => {
          const lines = all.filter(({ source }) => source !== 'script')
          return lines.length > 0 ? (
            <Table
              label="Prices"
              rows={lines}
              keyOf={({ provider, model }) => `${provider}/${model}`}
              columns={maySet ? [...COLUMNS, ACTIONS] : COLUMNS}
            />
          ) : (
            <p className="card px-4 py-3 text-muted">A model is listed here once an agent uses it.</p>
          )
        }}
      </Loaded>
      {adding && <PriceDialog providers={providers} onClose={() => setAdding(false)} />}
    </Section>
  )
}

function PriceActions({ line }: { line: PriceLine }): ReactNode {
  const { provider, model, source } = line
  const [editing, setEditing] = useState(false)
  return (
    <div className="flex justify-end gap-2">
      {source === 'model' && (
        <ConfirmButton
          verb="Clear"
          title={`Clear the price of ${model}?`}
          onConfirm={() => api.prices.clear.mutate({ provider, model })}
        >
          It goes back to its provider’s price, or else the price list’s. With neither, it has no price.
        </ConfirmButton>
      )}
      <Button small onClick={() => setEditing(true)}>
        Set price
      </Button>
      {editing && <PriceDialog line={line} onClose={() => setEditing(false)} />}
    </div>
  )
}
