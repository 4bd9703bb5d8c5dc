import type { ToolCallContent, ToolCallUpdate, ToolKind } from '@agentclientprotocol/sdk'
import type { CallReading } from '@paddock/plugin-kit/harness'
import { shellQuote } from '../lending/lend-command'

/** A tool call in the words that rules and screens use, whichever harness made it. */
export interface Call {
  tool: string
  input: unknown
  readOnly: boolean
  /** The bridge asks for this call itself. */
  bridged: boolean
  content: ToolCallContent[]
}

const OWN_TOOLS = new Set(['run', 'read', 'write', 'edit', 'search'])
const TOOL_OF_KIND: Partial<Record<ToolKind, string>> = {
  execute: 'run',
  read: 'read',
  edit: 'edit',
  delete: 'edit',
  move: 'edit',
  search: 'search',
  fetch: 'fetch',
}

/** `bash -lc LINE` is LINE. */
function commandLine(command: unknown): string | undefined {
  if (!Array.isArray(command)) return typeof command === 'string' ? command : undefined
  const words = command.map(String)
  const isWrapped =
    words.length === 3 && /^(?:\/usr)?(?:\/bin\/)?(?:ba|z)?sh -l?c$/.test(words.slice(0, 2).join(' '))
  return isWrapped ? words[2] : words.map(shellQuote).join(' ')
}

export function toCall(raw: ToolCallUpdate, reading: CallReading = {}): Call {
  const input = reading.input ?? raw.rawInput ?? {}
  const kind = reading.kind ?? raw.kind
  const content = raw.content ?? []
  const readOnly = kind === 'read' || kind === 'search' || kind === 'think'
  if (reading.bridged) return { tool: reading.bridged, input, readOnly, content, bridged: true }

  const fields: Record<string, unknown> = typeof input === 'object' ? { ...input } : {}
  const usual = kind ? TOOL_OF_KIND[kind] : undefined
  const call = {
    tool: reading.name ?? raw.name ?? usual ?? kind ?? 'tool',
    input,
    readOnly,
    content,
    bridged: false,
  }
  if (!usual || reading.asNamed) return call

  // A model can add a `command` to any tool's input, so that alone does not make a call one.
  const command = commandLine(fields.command)
  if (command !== undefined && (kind === 'execute' || reading.input !== undefined) && usual !== 'edit')
    return { ...call, tool: 'run', readOnly: false, input: { ...fields, command } }

  const diffs = content.flatMap((item) => (item.type === 'diff' ? item : []))
  const named = [fields.path, fields.file_path, fields.filePath].filter((path) => typeof path === 'string')
  const touched = [...new Set([...named, ...[...diffs, ...(raw.locations ?? [])].map(({ path }) => path)])]
  const replacesFile = kind === 'edit' && typeof fields.content === 'string'
  return {
    ...call,
    readOnly: readOnly && command === undefined,
    tool: OWN_TOOLS.has(call.tool) && raw.name ? call.tool : replacesFile ? 'write' : usual,
    input: {
      ...fields,
      ...(touched[0] && { path: touched[0] }),
      ...(touched.length > 1 && { paths: touched }),
    },
  }
}
