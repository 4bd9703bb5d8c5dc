import { type ReactNode, useState } from 'react'
import { useForm, useWatch } from 'react-hook-form'
import { api } from '@/client/api'
import { Form, SelectField, TextField } from '@/client/form'
import { paths } from '@/client/paths'
import { useCan } from '@/client/signed-in'
import type { NodeView, Outputs } from '@/client/views'
import { ButtonLink } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { Checkbox } from '@/ui/field'
import { readDollars } from '@/ui/read-dollars'
import { TestAndSubmit } from './connection-test'
import { PriceFields } from './price-fields'
import { SCRIPT_LABEL } from './script-label'
import { SubscriptionWarning } from './subscription-warning'

const ON_NODE_ONLY =
  'You may add a model server that runs on a node. Only an admin adds one that the server calls.'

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

/** Whether Paddock itself calls anything for it. If not, it has no URL, key or prices, and nothing to test. */
const isCalled = ({ scripted, subscription }: Kind): boolean => !scripted && !subscription

function choicesOf(kind: Kind): Choice[] {
  const own = { name: kind.name, title: kind.title, baseUrl: kind.defaultBaseUrl ?? '', local: false }
  return [...kind.presets, own].map((choice) => ({ ...choice, kind }))
}

interface Props {
  kinds: Kind[]
  /** Those that the reader may use. */
  nodes: NodeView[]
  onDone: () => void
}

export function AddProviderForm({ kinds, nodes, onDone }: Props): ReactNode {
  const onNodeOnly = !useCan()('provider.manage')
  const choices = kinds
    .flatMap(choicesOf)
    .filter(
      ({ name, kind, local }) =>
        !onNodeOnly || local || (name === kind.name && kind.key !== 'required' && isCalled(kind)),
    )
  const [chosen, setChosen] = useState(choices[0]?.name)
  const choice = choices.find(({ name }) => name === chosen)
  if (onNodeOnly && nodes.length === 0)
    return (
      <Callout
        action={
          <ButtonLink small href={paths.addMachine}>
            Add a machine
          </ButtonLink>
        }
      >
        {ON_NODE_ONLY} You have no node yet.
      </Callout>
    )
  return (
    <>
      {onNodeOnly && <Callout>{ON_NODE_ONLY}</Callout>}
      <div role="radiogroup" aria-label="Kind" className="grid grid-cols-2 gap-2 sm:grid-cols-3">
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
      {choice && <Settings key={choice.name} choice={choice} nodes={nodes} onDone={onDone} />}
    </>
  )
}

function Settings({ choice, nodes, onDone }: Omit<Props, 'kinds'> & { choice: Choice }): ReactNode {
  const { kind } = choice
  const onNodeOnly = !useCan()('provider.manage')
  const form = useForm({
    defaultValues: {
      name: choice.name,
      baseUrl: choice.baseUrl,
      key: '',
      onNode: ((choice.local || onNodeOnly) && nodes[0]?.name) || '',
      priceIn: '',
      priceOut: '',
      shared: false,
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
      shared: form.getValues('shared'),
      priceIn: readDollars('priceIn', priceIn) ?? undefined,
      priceOut: readDollars('priceOut', priceOut) ?? undefined,
    })
    onDone()
  }

  return (
    <Form form={form} onSubmit={add}>
      {kind.subscription ? (
        <>
          <p className="text-muted">
            For a plan with a harness’s own maker, in place of an API key. Each agent’s owner signs it in, on
            its page.
          </p>
          <SubscriptionWarning />
        </>
      ) : (
        <p className="text-muted">{kind.description}</p>
      )}
      <TextField name="name" label="Name" hint="What agents’ specs call it." />
      {isCalled(kind) && (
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
              {!onNodeOnly && <option value="">The server</option>}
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
      <Checkbox
        label="Share with the whole team"
        hint={
          kind.subscription
            ? 'Everyone can then sign their own agents in to a plan of their own. No sign-in is shared.'
            : 'Everyone’s agents can then call it. Otherwise only yours can, until you share it.'
        }
        {...form.register('shared')}
      />
      <TestAndSubmit
        submit="Add provider"
        onCancel={onDone}
        test={isCalled(kind) ? () => api.providers.test.mutate(connection()) : undefined}
      />
    </Form>
  )
}
