import type { ToolCallUpdate } from '@agentclientprotocol/sdk'
import type { CallReading } from '@paddock/plugin-kit/harness'
import { objectOf, objectsOf } from '@paddock/plugin-kit/wire/json'

const BRIDGE = 'paddock'

function mcpOutput(rawOutput: unknown): string {
  const { result, error } = objectOf(rawOutput)
  const { message } = objectOf(error)
  if (typeof message === 'string') return message
  return objectsOf(objectOf(result).content)
    .map(({ type, text }) => (typeof text === 'string' ? text : `[${String(type)}]`))
    .join('\n')
}

export function readCall({ kind, rawInput, rawOutput, _meta: meta }: ToolCallUpdate): CallReading {
  // A model's own arguments are one level down, so it cannot name the server.
  const { server, tool, arguments: input } = objectOf(rawInput)
  if (kind === 'execute' && server === BRIDGE && typeof tool === 'string')
    return { bridged: tool, input: input ?? {}, output: mcpOutput(rawOutput) }

  const { data } = objectOf(meta?.terminal_output_delta)
  return typeof data === 'string' ? { output: data } : {}
}
