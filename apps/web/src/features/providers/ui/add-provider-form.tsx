import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { useForm, useWatch } from 'react-hook-form'
import { api, trpc } from '@/client/api'
import { Form, SelectField, TextField } from '@/client/form'
import type { Outputs } from '@/client/views'
import { TestAndSubmit } from './connection-test'
import { PriceFields, readPrice } from './price-fields'
import { SCRIPT_LABEL } from './script-label'

type Kind = Outputs['providers']['kinds'][number]

/** A kind, or one of its presets. */
interface Choice {
  name: string
  title: string
  kind: Kind
  baseUrl: string
  /** Usually runs on someone's own machine. */
  local: boolean
}

function choicesOf(kind: Kind): Choice[] {
  const own = { name: kind.name, title: kind.title, baseUrl: kind.defaultBaseUrl ?? '', local: false }
  return [...kind.presets, own].map((choice) => ({ ...choice, kind }))
}

export function AddProviderForm({ kinds, onDone }: { kinds: Kind[]; onDone: () => void }): ReactNode {
  const choices = kinds.flatMap(choicesOf)
  const [chosen, setChosen] = useState(choices[0]?.name)
  const choice = choices.find(({ name }) => name === chosen)
  return (
    <>
      <div role="radiogroup" aria-label="Kind" className="grid grid-cols-2 gap-2 sm:grid-cols-4">
        {choices.map(({ name, title, kind }) => (
          <label
            key={name}
            className="relative grid min-h-12 content-center rounded-md border px-1 text-center leading-4 font-medium outline-accent hover:bg-subtle has-checked:border-ink has-checked:bg-subtle has-focus-visible:outline-2"
          >
            <input
              type="radio"
              name="kind"
              checked={name === chosen}
              onChange={() => setChosen(name)}
              className="absolute inset-0 size-full cursor-pointer opacity-0"
            />
            {title}
            {kind.scripted && <span className="text-[11px] font-normal text-muted">{SCRIPT_LABEL}</span>}
          </label>
        ))}
      </div>
      {/* A new form for each choice, so that a key typed for one provider is never sent to another. */}
      {choice && <Settings key={choice.name} choice={choice} onDone={onDone} />}
    </>
  )
}

function Settings({ choice, onDone }: { choice: Choice; onDone: () => void }): ReactNode {
  const { kind } = choice
  const nodes = useQuery(trpc.nodes.list.queryOptions()).data ?? []
  const form = useForm({
    defaultValues: {
      name: choice.name,
      baseUrl: choice.baseUrl,
      key: '',
      onNode: (choice.local && nodes[0]?.name) || '',
      priceIn: '',
      priceOut: '',
    },
  })
  const onNode = useWatch({ control: form.control, name: 'onNode' })

  function connection(): Parameters<typeof api.providers.add.mutate>[0] {
    const { name, baseUrl, key } = form.getValues()
    return {
      name,
      kind: kind.name,
      baseUrl: baseUrl.trim() || undefined,
      key: (!onNode && key.trim()) || undefined,
      onNode: onNode || undefined,
    }
  }
  async function add({ priceIn, priceOut }: { priceIn: string; priceOut: string }): Promise<void> {
    await api.providers.add.mutate({
      ...connection(),
      priceIn: readPrice('priceIn', priceIn) ?? undefined,
      priceOut: readPrice('priceOut', priceOut) ?? undefined,
    })
    onDone()
  }

  return (
    <Form form={form} onSubmit={add}>
      <p className="text-muted">{kind.description}</p>
      <TextField name="name" label="Name" hint="What agents’ specs call it." />
      {!kind.scripted && (
        <>
          {kind.key !== 'none' && !onNode && (
            <TextField
              name="key"
              label="API key"
              type="password"
              hint="Stored encrypted, and never shown again."
              placeholder={kind.key === 'optional' ? 'If it needs one' : undefined}
            />
          )}
          <TextField name="baseUrl" label="Base URL" placeholder="https://llm.example.com/v1" />
          {kind.key !== 'required' && (
            <SelectField
              name="onNode"
              label="Called from"
              hint="Pick a node for a model server that only that machine can reach. It then takes no key, and serves only agents there."
            >
              <option value="">The server</option>
              {nodes.map(({ name }) => (
                <option key={name} value={name}>
                  Node {name}
                </option>
              ))}
            </SelectField>
          )}
          <PriceFields />
        </>
      )}
      <TestAndSubmit
        submit="Add provider"
        onCancel={onDone}
        test={kind.scripted ? undefined : () => api.providers.test.mutate(connection())}
      />
    </Form>
  )
}
