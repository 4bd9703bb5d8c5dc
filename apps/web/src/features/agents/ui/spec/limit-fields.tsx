import Link from 'next/link'
import type { ReactNode } from 'react'
import { useController } from 'react-hook-form'
import { TextField } from '@/client/form'
import type { NodeView } from '@/client/views'
import { Checkbox, Field, Textarea } from '@/ui/field'
import { FieldGroup } from './field-group'

const LIMITS = [
  { name: 'processes', label: 'Processes', example: 'Such as 512; threads count.' },
  { name: 'cpus', label: 'CPUs', example: 'Such as 2 or 0.5.' },
  { name: 'memory', label: 'Memory', example: 'Such as 512MB or 4GB.' },
]

export function LimitFields({ node }: { node: NodeView | undefined }): ReactNode {
  return (
    <FieldGroup title="Limits" about="For each of its sandboxes, the harness included.">
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-3">
        {LIMITS.map(({ name, label, example }) => (
          <TextField
            key={name}
            name={`limits.${name}`}
            label={label}
            placeholder="No limit"
            hint={
              <>
                {example} {node && <Support node={node} limit={name} />}
              </>
            }
          />
        ))}
      </div>
      <Commands />
    </FieldGroup>
  )
}

function Support({ node: { name, sandbox }, limit }: { node: NodeView; limit: string }): ReactNode {
  const support = sandbox?.limits?.find((other) => other.name === limit)
  if (!support) return <span className="block text-warn">{name} has not said whether it holds.</span>
  if (support.holds) return <span className="block">Holds on {name}.</span>
  return (
    <span className="block text-warn">
      Does not hold on {name}.{' '}
      <Link href="/nodes" target="_blank" className="link">
        See why
      </Link>
    </span>
  )
}

function Commands(): ReactNode {
  const { field, fieldState } = useController<{ commands: { allow: string | null } }, 'commands.allow'>({
    name: 'commands.allow',
  })
  return (
    <>
      <Checkbox
        label="Give it only the programs that I list"
        hint="This keeps it to the tools that you meant. It does not confine it: a shell and Node.js are always there."
        checked={field.value !== null}
        onChange={({ target }) => field.onChange(target.checked ? '' : null)}
      />
      {field.value !== null && (
        <Field
          label="Allowed programs"
          hint="One name a line. List what they run in turn, too."
          error={fieldState.error?.message}
        >
          <Textarea code placeholder="git" {...field} value={field.value} />
        </Field>
      )}
    </>
  )
}
