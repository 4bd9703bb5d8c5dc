import { randomUUID } from 'node:crypto'
import type {
  PermissionOption,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
  ToolCallContent,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk'
import { describeCall } from './describe-call'
import type { Agent, Context, Execution, Listeners, TurnEnd, View } from './dsh'

export interface Client {
  show: (update: SessionUpdate) => void
  ask: (request: Omit<RequestPermissionRequest, 'sessionId'>) => Promise<RequestPermissionResponse>
}

/** Hears the harness for as long as one prompt lasts. */
export interface Relay extends Listeners {
  ending: () => TurnEnd | undefined
}

const OPTIONS: PermissionOption[] = [
  { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
  { optionId: 'deny', name: 'Deny', kind: 'reject_once' },
]

function diffsIn(view: View | undefined): ToolCallContent[] {
  return (view?.diffs ?? []).map((diff) => ({ type: 'diff', ...diff }))
}

/** A subagent's calls are shown and asked about as the agent's own are. Its words are not shown. */
export function relayTurn(tools: Context['tools'], agent: Agent, bridge: string, client: Client): Relay {
  // Not the model's ids, which can repeat between subagents.
  const ids = new Map<symbol, string>()
  let ending: TurnEnd | undefined

  function announce({ token, name, arguments: input, agent: caller }: Execution): ToolCallUpdate {
    const view = tools.get(name, caller)?.presentCall?.(input)
    const described = describeCall(name, input, { cwd: caller.session.header.cwd, bridge })
    const toolCallId = randomUUID()
    const call = { ...described, toolCallId, title: view?.title ?? described.name, content: diffsIn(view) }
    ids.set(token, toolCallId)
    client.show({ ...call, sessionUpdate: 'tool_call', kind: call.kind ?? undefined, status: 'in_progress' })
    return call
  }

  return {
    ending: () => ending,

    async 'tools/pre-execute'(execution, next) {
      // It can only fail, so nobody is troubled with it.
      if (!tools.get(execution.name, execution.agent))
        return { kind: 'deny', reason: `There is no tool named ${execution.name}.` }
      const { outcome, _meta: meta } = await client.ask({ toolCall: announce(execution), options: OPTIONS })
      if (outcome.outcome === 'selected' && outcome.optionId === 'allow') return next()
      return {
        kind: 'deny',
        reason: typeof meta?.reason === 'string' ? meta.reason : 'This call was denied.',
      }
    },

    'tools/result'(execution, outcome) {
      const toolCallId = ids.get(execution.token) ?? announce(execution).toolCallId
      ids.delete(execution.token)
      const view = tools.get(execution.name, execution.agent)?.presentResult?.(execution.arguments, outcome)
      const text = outcome.content.map((block) => (block.type === 'text' ? block.text : '[image]')).join('\n')
      client.show({
        sessionUpdate: 'tool_call_update',
        toolCallId,
        status: outcome.isError ? 'failed' : 'completed',
        content: [{ type: 'content', content: { type: 'text', text } }, ...diffsIn(view)],
      })
    },

    'session/event'(session, { type, data }) {
      if (session !== agent.session) return
      if (type === 'turn/end') ending = data.reason
      if (type === 'todo/write')
        client.show({
          sessionUpdate: 'plan',
          entries: data.todos.map((todo) => ({ ...todo, priority: 'medium' })),
        })
      if (type !== 'assistant/chunk' || !data.chunk.text) return
      const content = { type: 'text', text: data.chunk.text } as const
      if (data.chunk.type === 'text-delta') client.show({ sessionUpdate: 'agent_message_chunk', content })
      if (data.chunk.type === 'reasoning-delta')
        client.show({ sessionUpdate: 'agent_thought_chunk', content })
    },
  }
}
