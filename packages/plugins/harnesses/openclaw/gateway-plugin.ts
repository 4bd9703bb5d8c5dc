import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { JsonObject } from '@paddock/plugin-kit/wire/json'
import { readSmallFile } from './read-small-file'
import type { Origin, Report, Verdict } from './messages'
import { readEvent, readStored } from './read-event'

interface ToolCall {
  toolName: string
  toolCallId?: string
  params: JsonObject
}

interface AgentEvent extends Origin {
  stream: string
  data: JsonObject
}

interface Hooks {
  before_prompt_build: () => { appendSystemContext: string }
  before_tool_call: (
    call: ToolCall,
    origin: Origin,
  ) => Promise<{ params: JsonObject } | { block: true; blockReason: string }>
  before_message_write: (event: { message: JsonObject }, origin: Origin) => void
  resolve_exec_env: () => Record<string, string>
}

/** As much of OpenClaw's plugin API as is used here. */
interface PluginApi {
  pluginConfig: { instructionsFile: string; folder: string; patienceMs: number }
  on: <Name extends keyof Hooks>(name: Name, hook: Hooks[Name], options?: { timeoutMs: number }) => void
  registerService: (service: { id: string; start: () => Promise<void> }) => void
  runtime: {
    events: { onAgentEvent: (listener: (event: AgentEvent) => void) => void }
    agent: {
      session: {
        listSessionEntries: (scope: { agentId: string }) => { sessionKey: string; entry: JsonObject }[]
        patchSessionEntry: (change: {
          agentId: string
          sessionKey: string
          update: (entry: JsonObject) => JsonObject
        }) => Promise<unknown>
      }
    }
  }
}

const FILE_TOOLS = new Set(['read', 'ls', 'write', 'edit'])

const tell = (report: Report): void => void process.send?.(report)

/** OpenClaw takes `@/a` and `file:///a` to mean `/a`. What it acts on has to be what was asked about. */
function withFullPath({ toolName, params }: ToolCall, folder: string): JsonObject {
  if (!FILE_TOOLS.has(toolName) || typeof params.path !== 'string') return params
  return { ...params, path: resolve(folder, params.path.replace(/^~(?=\/|$)/, homedir())) }
}

function ask({ toolName, toolCallId, params }: ToolCall, { sessionKey, runId }: Origin): Promise<Verdict> {
  const id = randomUUID()
  return new Promise((settle) => {
    process.on('message', function hear(verdict: Verdict) {
      if (verdict.id !== id) return
      process.off('message', hear)
      settle(verdict)
    })
    tell({ type: 'ask', id, sessionKey, runId, callId: toolCallId ?? id, tool: toolName, input: params })
  })
}

/** OpenClaw takes up, by itself, any turn that its last process died in. That includes one that a person stopped. */
async function closeCutTurns({ runtime }: PluginApi): Promise<void> {
  const { session } = runtime.agent
  const agentId = 'main'
  for (const { sessionKey, entry } of session.listSessionEntries({ agentId })) {
    if (entry.status !== 'running') continue
    const update = (stored: JsonObject): JsonObject => ({
      ...Object.fromEntries(
        Object.keys(stored)
          .filter((key) => /restartRecovery|pendingFinalDelivery/i.test(key))
          .map((key) => [key, undefined]),
      ),
      status: 'killed',
      abortedLastRun: false,
    })
    await session.patchSessionEntry({ agentId, sessionKey, update })
  }
}

/** OpenClaw may call this more than once in a process, so nothing here keeps state. It starts a service once. */
export function registerPlugin(api: PluginApi): void {
  const { instructionsFile, folder, patienceMs } = api.pluginConfig
  const instructions = readFileSync(instructionsFile, 'utf8')
  const projectFile = join(folder, 'AGENTS.md')
  api.on('before_prompt_build', () => {
    const project = readSmallFile(projectFile)
    return {
      appendSystemContext: project ? `${instructions}\n\n## ${projectFile}\n\n${project}` : instructions,
    }
  })
  // OpenClaw blocks the call if this throws or runs out of time.
  api.on(
    'before_tool_call',
    async (call, origin) => {
      const params = withFullPath(call, folder)
      const { refusal } = await ask({ ...call, params }, origin)
      return refusal === undefined ? { params } : { block: true, blockReason: refusal }
    },
    { timeoutMs: patienceMs },
  )
  api.on('before_message_write', ({ message }, { sessionKey }) => {
    const event = readStored(message)
    if (event) tell({ ...event, sessionKey })
  })
  api.on('resolve_exec_env', () => ({ OPENCLAW_GATEWAY_TOKEN: '' }))
  api.registerService({
    id: 'paddock-relay',
    async start() {
      await closeCutTurns(api)
      api.runtime.events.onAgentEvent(({ sessionKey, runId, stream, data }) => {
        const event = readEvent(stream, data)
        if (event) tell({ ...event, sessionKey, runId })
      })
      tell({ type: 'ready' })
    },
  })
}
