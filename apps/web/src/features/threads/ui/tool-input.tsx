import type { FileDiff } from '@paddock/contracts/thread-events'
import type { ReactNode } from 'react'
import { Diff } from '@/ui/diff'
import { ExactText } from '@/ui/exact-text'
import { Fold } from '@/ui/fold'
import { beyondDiffs } from './beyond-diffs'

function fieldsOf(input: unknown): Record<string, unknown> {
  if (typeof input === 'object' && input !== null && !Array.isArray(input)) return { ...input }
  return input === undefined ? {} : { input }
}

/** `host:port`, if this is a request to reach one. */
export function hostOf(tool: string, input: unknown): string | null {
  const { host, port } = fieldsOf(input)
  return tool === 'network' && typeof host === 'string' && typeof port === 'number' ? `${host}:${port}` : null
}

interface Props {
  tool: string
  input: unknown
  diffs?: FileDiff[]
  /** The agent's folder. Paths inside it are shown relative to it. */
  folder?: string | null
}

/** All that a tool is given, with nothing cut short and nothing invisible. */
export function ToolInput({ tool, input, diffs = [], folder }: Props): ReactNode {
  const all = fieldsOf(input)
  const host = hostOf(tool, input)
  const command = tool === 'run' && typeof all.command === 'string' ? all.command : null
  const drawn = host ? ['host', 'port'] : command === null ? [] : ['command']
  const others = Object.fromEntries(Object.entries(all).filter(([key]) => !drawn.includes(key)))
  const shorten = (path: string): string =>
    folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path
  return (
    <>
      {host && <Line text={host} />}
      {command !== null && <Line prompt text={command} />}
      {diffs.map((diff, index) => (
        <Diff key={index} {...diff} path={shorten(diff.path)} />
      ))}
      <Fields fields={beyondDiffs(others, diffs, folder)} />
      {diffs.length > 0 && (
        <Fold className="-mx-2 -my-1.5 text-xs text-muted" summary="The tool’s exact input">
          <Fields fields={all} />
        </Fold>
      )}
    </>
  )
}

function Line({ text, prompt }: { text: string; prompt?: boolean }): ReactNode {
  return (
    <div className="flex gap-2 rounded-md border bg-subtle px-3 py-2 text-xs leading-5">
      {prompt && (
        <span aria-hidden className="font-mono text-muted select-none">
          $
        </span>
      )}
      <ExactText text={text} />
    </div>
  )
}

function Fields({ fields }: { fields: Record<string, unknown> }): ReactNode {
  const entries = Object.entries(fields)
  if (entries.length === 0) return null
  return (
    <dl className="grid grid-cols-[fit-content(30%)_minmax(0,1fr)] gap-x-4 gap-y-1 rounded-md border bg-subtle px-3 py-2 text-xs leading-5">
      {entries.map(([name, value]) => (
        <div key={name} className="contents">
          <dt className="text-muted">
            <ExactText text={name} />
          </dt>
          <dd className="text-ink">
            <ExactText text={typeof value === 'string' ? value : JSON.stringify(value, null, 2)} />
          </dd>
        </div>
      ))}
    </dl>
  )
}
