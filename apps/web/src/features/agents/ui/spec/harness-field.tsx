import { type ReactNode, useId } from 'react'
import { useController } from 'react-hook-form'
import type { HarnessView, ProviderView } from '@/client/views'

interface Props {
  harnesses: HarnessView[]
  node: string | undefined
  provider: ProviderView | undefined
}

function Notes({ harness, node, provider }: Omit<Props, 'harnesses'> & { harness: HarnessView }): ReactNode {
  const { version, providerKinds, needs, capabilities } = harness
  if (provider && !providerKinds.includes(provider.kind))
    return <span className="text-warn">Does not fit provider {provider.name}.</span>
  const place = harness.nodes.find((other) => other.node === node)
  const notes = [
    place && version && !place.install?.version && `Not installed on ${node} yet.`,
    needs.length > 0 && place?.needs !== 'allowed' && 'Needs the leave of the node’s owner.',
    capabilities.oneSandbox && 'Its threads can read each other.',
  ]
  return notes.filter(Boolean).join(' ')
}

/** One that does not fit can still be picked, since the provider may be the next thing to change. */
export function HarnessField({ harnesses, ...chosen }: Props): ReactNode {
  const { field, fieldState } = useController<{ harness: string }, 'harness'>({ name: 'harness' })
  const id = useId()
  const isKnown = harnesses.some(({ name }) => name === field.value)
  const error = fieldState.error?.message ?? (!isKnown && `The team has no harness named ${field.value}.`)
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <div role="radiogroup" aria-label="Harness" className="grid grid-cols-1 gap-2 sm:grid-cols-2">
        {harnesses.map((harness) => (
          <label
            key={harness.name}
            className="flex cursor-pointer items-start gap-2.5 rounded-md border px-3 py-2 hover:bg-subtle has-checked:border-ink has-checked:bg-subtle"
          >
            <input
              type="radio"
              name={id}
              ref={harness.name === field.value ? field.ref : undefined}
              checked={harness.name === field.value}
              onChange={() => field.onChange(harness.name)}
              className="mt-0.75 size-3.5 shrink-0"
            />
            <span className="min-w-0 text-xs wrap-anywhere">
              <span className="block text-sm font-medium">
                {harness.title}
                {harness.outside && <span className="font-normal text-muted"> (outside)</span>}
              </span>{' '}
              <span title={harness.description} className="line-clamp-2 text-muted">
                {harness.description}
              </span>{' '}
              <Notes harness={harness} {...chosen} />
            </span>
          </label>
        ))}
      </div>
      {error && (
        <p role="alert" className="text-xs text-bad wrap-anywhere">
          {error}
        </p>
      )}
    </div>
  )
}
