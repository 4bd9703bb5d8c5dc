import { agentSpecSchema } from '@paddock/contracts/agent-spec'
import { PaddockError } from '@paddock/contracts/errors'
import { get, set } from 'react-hook-form'
import { readDollars } from '@/ui/read-dollars'

/** A spec as its author wrote it. It may come from the TOML editor, so nothing about it is certain. */
export type WrittenSpec = Record<string, unknown>

export interface Variable {
  name: string
  value: string
}

/** How one key looks in the form, and back. Undefined leaves the key out, which means its default. */
interface Codec {
  show: (written: unknown) => unknown
  write: (shown: never) => unknown
}

const asText = (written: unknown): string =>
  typeof written === 'string' ? written : (JSON.stringify(written) ?? '')
const asList = (written: unknown): string[] => [written ?? []].flat().map(asText)

const text: Codec = { show: asText, write: (shown: string) => shown.trim() || undefined }
const flag: Codec = { show: Boolean, write: (shown: boolean) => shown || undefined }
const choice = (fallback: string): Codec => ({
  ...text,
  show: (written) => asText(written).trim().toLowerCase() || fallback,
})

/** What is not a number goes as typed, for the server to refuse by name. */
const count: Codec = {
  show: asText,
  write: (shown: string) => (/^\s*\d+\s*$/.test(shown) ? Number(shown) : shown.trim() || undefined),
}

const decimal: Codec = {
  show: asText,
  write: (shown: string) => (/^\s*\d*\.?\d+\s*$/.test(shown) ? Number(shown) : shown.trim() || undefined),
}

const dollars = (path: string): Codec => ({
  show: asText,
  write: (shown: string) => readDollars(path, shown) ?? undefined,
})

const lines: Codec = {
  show: (written) => asList(written).join('\n'),
  write(shown: string) {
    const entries = shown.split('\n').flatMap((line) => line.trim() || [])
    return entries.length > 0 ? entries : undefined
  },
}

/** Null stands for "all of them", which is not the same as an empty list. */
const subset: Codec = {
  show: (written) =>
    written === undefined ? null : asList(written).map((name) => name.trim().toLowerCase()),
  write: (shown: string[] | null) => shown ?? undefined,
}

/** Null stands for no list at all, which allows everything. An empty list allows nothing. */
const allowList: Codec = {
  show: (written) => (written === undefined ? null : lines.show(written)),
  write: (shown: string | null) => (shown === null ? undefined : (lines.write(shown as never) ?? [])),
}

const variables: Codec = {
  show: (written) => Object.entries(written ?? {}).map(([name, value]) => ({ name, value: asText(value) })),
  write(shown: Variable[]) {
    const entries = shown
      .filter(({ name, value }) => name.trim() || value)
      .map(({ name, value }) => [name.trim(), value] as const)
    const twice = entries.find(([name], index) => entries.findIndex(([other]) => other === name) < index)
    if (twice) throw new PaddockError('invalid', `The variable ${twice[0]} is set twice. Remove one.`)
    return entries.length > 0 ? Object.fromEntries(entries) : undefined
  },
}

export const SPEC_KEYS: Record<string, Codec> = {
  name: text,
  harness: choice(agentSpecSchema.shape.harness.parse(undefined)),
  node: text,
  folder: text,
  instructions: text,
  'model.provider': choice(''),
  'model.name': text,
  'model.choices': lines,
  'model.effort': choice(''),
  'model.max_output_tokens': count,
  'model.provider_tools': flag,
  'run.sleep_after': text,
  'run.toolchains': subset,
  env: variables,
  'git.repo': text,
  'git.token': text,
  'git.worktrees': flag,
  'git.name': text,
  'git.email': text,
  'tools.approve': choice('ask'),
  'tools.allow': lines,
  'tools.deny': lines,
  'tools.timeout': text,
  'tools.approval_timeout': text,
  'files.read': lines,
  'files.write': lines,
  'commands.allow': allowList,
  'limits.processes': count,
  'limits.cpus': decimal,
  'limits.memory': text,
  'network.allow': lines,
  'network.other': choice('ask'),
  'budget.day': dollars('budget.day'),
  'budget.month': dollars('budget.month'),
}

export function toValues(spec: WrittenSpec): Record<string, unknown> {
  const values = {}
  for (const [path, { show }] of Object.entries(SPEC_KEYS)) set(values, path, show(get(spec, path)))
  return values
}

/** The spec with the form's changes. A key whose field was not changed stays exactly as it was written. */
export function withValues(spec: WrittenSpec, values: Record<string, unknown>): WrittenSpec {
  const next = structuredClone(spec)
  for (const [path, { show, write }] of Object.entries(SPEC_KEYS)) {
    const shown: unknown = get(values, path)
    if (JSON.stringify(shown) === JSON.stringify(show(get(spec, path)))) continue
    const written = write(shown as never)
    if (written === undefined) removeKey(next, path)
    else set(next, path, written)
  }
  return next
}

function removeKey(spec: WrittenSpec, path: string): void {
  const [top = '', key] = path.split('.')
  const table = spec[top] as WrittenSpec | undefined
  if (key && table) delete table[key]
  if (!key || Object.keys(table ?? {}).length === 0) delete spec[top]
}
