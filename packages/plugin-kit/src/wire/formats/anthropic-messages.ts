import type { TokenUsage } from '@paddock/contracts/model'
import type { CallPolicy } from '../../provider'
import { isObject, type JsonObject, objectOf, objectsOf, omitFields, textOf } from '../json'
import { countOf, limitOf } from '../token-counts'
import type { Route, WireFormat } from '../wire-format'
import { keepTools, toolTest } from './keep-tools'
import { plainFields } from './plain-fields'
import { refuseRemoteInput } from './remote-input'

const ROUTES = new Map<string, Route>([
  ['/v1/messages', { endpoint: '/messages' }],
  ['/v1/messages/count_tokens', { endpoint: '/messages/count_tokens', countsOnly: true }],
])

/** Tool search runs at the provider, but looks only through the tools of the request. */
const CLIENT_TOOL =
  /^(custom|(bash|text_editor|computer|computer_toolset|memory)_\d{8}|tool_search_tool_(regex|bm25)(_\d{8})?)$/

const MIN_THINKING_BUDGET = 1024

export const anthropicMessages: WireFormat = {
  paths: [...ROUTES.keys()],
  route: (pathname) => ROUTES.get(pathname),
  query: ['beta=true'],
  headers: ['anthropic-version', 'anthropic-beta'],
  restrict,
  premiumFields: ['speed'],
  imageTokens: 8000,
  outputLimitOf: (body) => limitOf(body.max_tokens),
  withOutputLimit,
  usageIn: (message) => message.usage ?? objectOf(message.message).usage,
  normaliseUsage,
  completes: (event) => event.type === 'message_stop',
}

function restrict(given: JsonObject, policy: CallPolicy): JsonObject {
  const body = keepTools(
    omitFields(plainFields(given), ['fallbacks', 'models']),
    toolTest(policy, isClientTool),
  )
  if (policy.providerTools) return body

  refuseRemoteInput([body.system, body.messages], {
    opaque: ['input', 'input_schema'],
    isRemote: (field, value) => field === 'source' && isObject(value) && 'url' in value,
  })
  // The only other caller that a tool can name is code execution, which is gone.
  const tools = objectsOf(body.tools).map((tool) => omitFields(tool, ['allowed_callers']))
  return {
    ...omitFields(body, ['mcp_servers', 'container', 'plugins']),
    tools: tools.length > 0 ? tools : undefined,
  }
}

function isClientTool(tool: JsonObject): boolean {
  return CLIENT_TOOL.test(textOf(tool.type ?? 'custom') ?? '')
}

/** The API wants a thinking budget of at least 1,024 and below `max_tokens`. */
function withOutputLimit(given: JsonObject, limit: number): JsonObject {
  const body: JsonObject = { ...given, max_tokens: limit }
  const thinking = objectOf(body.thinking)
  if (countOf(thinking.budget_tokens) < limit) return body
  if (limit <= MIN_THINKING_BUDGET) return withoutThinking(body)
  const budget = Math.max(MIN_THINKING_BUDGET, Math.floor(limit / 2))
  return { ...body, thinking: { ...thinking, budget_tokens: budget } }
}

/** An edit that clears old thinking is refused when thinking is off. */
function withoutThinking(body: JsonObject): JsonObject {
  const context = objectOf(body.context_management)
  const edits = objectsOf(context.edits).filter((edit) => !textOf(edit.type)?.startsWith('clear_thinking'))
  return {
    ...omitFields(body, ['thinking']),
    context_management: edits.length > 0 ? { ...context, edits } : undefined,
  }
}

/** Where there are iterations, the top-level counts leave some of them out, such as a compaction. */
function normaliseUsage(usage: JsonObject): TokenUsage {
  const iterations = objectsOf(usage.iterations)
  const total = (field: string): number =>
    Math.max(countOf(usage[field]), countOf(...iterations.map((iteration) => iteration[field])))
  return {
    inputTokens: total('input_tokens'),
    outputTokens: total('output_tokens'),
    cacheReadTokens: total('cache_read_input_tokens'),
    cacheWriteTokens: total('cache_creation_input_tokens'),
  }
}
