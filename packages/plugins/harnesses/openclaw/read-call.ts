import type { ToolCallUpdate } from '@agentclientprotocol/sdk'
import type { PlanStep } from '@paddock/contracts/thread-events'
import type { CallReading } from '@paddock/plugin-kit/harness'
import { objectOf, objectsOf } from '@paddock/plugin-kit/wire/json'

/** OpenClaw names an MCP tool after its server, and the bridge is its only one. */
const BRIDGE_PREFIX = 'paddock__'

const KINDS = new Map<string, CallReading['kind']>([
  ['exec', 'execute'],
  ['read', 'read'],
  ['ls', 'search'],
  ['write', 'edit'],
  ['edit', 'edit'],
  ['web_fetch', 'fetch'],
])

function stepsIn(input: unknown): PlanStep[] {
  return objectsOf(objectOf(input).plan).map(({ step, status }) => ({
    text: String(step),
    status: status === 'in_progress' || status === 'completed' ? status : 'pending',
  }))
}

/** The name is that of the tool which OpenClaw is about to run, so a model cannot pass one off as another. */
export function readCall({ name, rawInput }: ToolCallUpdate): CallReading {
  if (name?.startsWith(BRIDGE_PREFIX)) return { bridged: name.slice(BRIDGE_PREFIX.length), kind: 'other' }
  if (name === 'progress_card') return { kind: 'think', plan: stepsIn(rawInput) }
  return { kind: KINDS.get(name ?? '') ?? 'other' }
}
