import type { TokenUsage } from '@paddock/contracts/model'
import type { CallPolicy } from '../../provider'
import { isObject, type JsonObject, objectOf, objectsOf, omitFields, textOf } from '../json'
import { limitOf, splitInput } from '../token-counts'
import type { WireFormat } from '../wire-format'
import { keepTools, toolTest } from './keep-tools'
import { plainFields } from './plain-fields'
import { isRemoteInOpenAi, refuseRemoteInput } from './remote-input'

const PATH = '/v1/responses'

/** The API refuses a lower limit. */
const MIN_OUTPUT_TOKENS = 16

/** Tool search may run at the provider, but looks only through the tools of the request. */
const CLIENT_TOOLS = new Set([
  'function',
  'custom',
  'local_shell',
  'apply_patch',
  'computer',
  'computer_use_preview',
  'tool_search',
])

export const openAiResponses: WireFormat = {
  paths: [PATH],
  route: (pathname) => (pathname === PATH ? { endpoint: '/responses' } : undefined),
  query: [],
  headers: ['openai-beta'],
  restrict,
  premiumFields: ['service_tier'],
  imageTokens: 50_000,
  outputLimitOf: (body) => limitOf(body.max_output_tokens),
  withOutputLimit: (body, limit) => ({ ...body, max_output_tokens: Math.max(limit, MIN_OUTPUT_TOKENS) }),
  usageIn: (message) => message.usage ?? objectOf(message.response).usage,
  normaliseUsage,
  completes: (event) => /^response\.(completed|incomplete|failed)$/.test(textOf(event.type) ?? ''),
}

function restrict(given: JsonObject, policy: CallPolicy): JsonObject {
  const passes = toolTest(policy, isClientTool)
  // A background response goes on after its call has ended, where nothing counts what it uses.
  const body = keepTools(omitFields(plainFields(given), ['background', 'models', 'preset']), passes)
  // An input item, such as the result of a tool search, can declare tools too.
  const restrictItem = (item: unknown): unknown =>
    isObject(item) && item.type !== 'mcp_list_tools' && 'tools' in item
      ? { ...item, tools: objectsOf(item.tools).filter(passes) }
      : item
  const input = Array.isArray(body.input) ? body.input.map(restrictItem) : restrictItem(body.input)
  if (policy.providerTools) return { ...body, input }

  refuseRemoteInput(input, {
    opaque: ['annotations', 'action', 'arguments', 'results', 'tools'],
    isRemote: isRemoteInOpenAi,
  })
  // A stored prompt brings tools of its own.
  return { ...omitFields(body, ['prompt', 'plugins']), input }
}

function isClientTool(tool: JsonObject): boolean {
  if (tool.type === 'namespace') return objectsOf(tool.tools).every(isClientTool)
  if (tool.type === 'shell') return (objectOf(tool.environment).type ?? 'local') === 'local'
  return CLIENT_TOOLS.has(textOf(tool.type) ?? '')
}

function normaliseUsage(usage: JsonObject): TokenUsage {
  const details = objectOf(usage.input_tokens_details)
  return splitInput({
    input: usage.input_tokens,
    output: usage.output_tokens,
    cacheRead: details.cached_tokens,
    cacheWrite: details.cache_write_tokens,
  })
}
