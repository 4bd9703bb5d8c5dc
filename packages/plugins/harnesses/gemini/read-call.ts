import type { ToolCallUpdate } from '@agentclientprotocol/sdk'
import type { PlanStep } from '@paddock/contracts/thread-events'
import type { CallReading } from '@paddock/plugin-kit/harness'
import { objectOf, objectsOf, omitFields, textOf } from '@paddock/plugin-kit/wire/json'

function planOf(todos: unknown): PlanStep[] {
  return objectsOf(todos)
    .filter(({ status }) => status !== 'cancelled')
    .map(({ description, status }) => ({
      text: String(description),
      status: status === 'completed' || status === 'in_progress' ? status : 'pending',
    }))
}

/** `name` and `rawInput` are there by an edit in edits.ts. Nothing is read from a title. */
export function readCall({ name, kind, rawInput, _meta }: ToolCallUpdate): CallReading {
  const mcp = objectOf(objectOf(_meta?.['gemini-cli']).mcp)
  if (name?.startsWith('mcp_') && mcp.server_name === 'paddock') return { bridged: textOf(mcp.tool_name) }
  if (name === 'write_todos') return { kind: 'think', plan: planOf(objectOf(rawInput).todos) }
  if (kind === 'execute') return {}

  // Its tools ignore a field that they do not know. With these, a call would pass for a command, or for another file's.
  const strays = ['command', 'path', 'filePath', ...(name === 'replace' ? ['content'] : [])]
  const input = omitFields(objectOf(rawInput), strays)
  return { input: { ...input, ...(textOf(input.dir_path) && kind === 'search' && { path: input.dir_path }) } }
}
