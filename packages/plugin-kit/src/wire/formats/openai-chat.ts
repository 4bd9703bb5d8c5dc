import type { TokenUsage } from '@paddock/contracts/model'
import type { CallPolicy } from '../../provider'
import { type JsonObject, keepFields, objectOf, objectsOf, omitFields } from '../json'
import { countOf, limitOf, splitInput } from '../token-counts'
import type { WireFormat } from '../wire-format'
import { keepTools, toolTest } from './keep-tools'
import { isRemoteInOpenAi, refuseRemoteInput } from './remote-input'

const PATH = '/v1/chat/completions'

/**
 * Any server may sit behind this format, each with its own switches for search, fallback models and
 * rerouting. They cannot all be named, so only fields known to do none of that pass.
 */
const FIELDS = new Set([
  'model',
  'messages',
  'stream',
  'stream_options',
  'response_format',
  'modalities',
  'audio',
  'tools',
  'tool_choice',
  'parallel_tool_calls',
  'functions',
  'function_call',
  'prediction',
  'max_tokens',
  'max_completion_tokens',
  'n',
  'stop',
  'seed',
  'logprobs',
  'top_logprobs',
  'logit_bias',
  'temperature',
  'top_p',
  'top_k',
  'top_a',
  'min_p',
  'frequency_penalty',
  'presence_penalty',
  'repetition_penalty',
  'reasoning',
  'reasoning_effort',
  'include_reasoning',
  'verbosity',
  'thinking',
  'enable_thinking',
  'thinking_budget',
  'chat_template_kwargs',
  'prompt_cache_key',
  'prompt_cache_retention',
  'prompt_cache_options',
  'cache_control',
  'user',
  'safety_identifier',
  'metadata',
  'store',
  'service_tier',
  'session_id',
  'provider',
  'transforms',
  'usage',
])
const PROVIDER_TOOL_FIELDS = new Set(['web_search_options', 'plugins', 'search_parameters', 'enable_search'])

/** OpenAI's reasoning models refuse `max_tokens`, and many compatible servers ignore its successor. */
export function openAiChat(limitField: 'max_tokens' | 'max_completion_tokens'): WireFormat {
  return {
    paths: [PATH],
    route: (pathname) => (pathname === PATH ? { endpoint: '/chat/completions' } : undefined),
    query: [],
    headers: [],
    restrict,
    premiumFields: ['service_tier', 'prediction', 'modalities', 'audio'],
    imageTokens: 50_000,
    outputLimitOf: (body) => limitOf(body.max_completion_tokens) ?? limitOf(body.max_tokens),
    withOutputLimit: (body, limit) => ({
      // Each of `n` choices would get the whole limit.
      ...omitFields(body, ['max_tokens', 'max_completion_tokens', 'n']),
      [limitOf(body.max_tokens) ? 'max_tokens' : limitField]: limit,
    }),
    usageIn: (message) => message.usage,
    normaliseUsage,
    completes: (event) => objectsOf(event.choices).some((choice) => Boolean(choice.finish_reason)),
  }
}

function restrict(given: JsonObject, policy: CallPolicy): JsonObject {
  const body = keepTools(
    keepFields(
      given,
      (field) => FIELDS.has(field) || (policy.providerTools && PROVIDER_TOOL_FIELDS.has(field)),
    ),
    toolTest(policy, (tool) => tool.type === 'function' || tool.type === 'custom'),
  )
  if (!policy.providerTools) {
    refuseRemoteInput(body.messages, { opaque: ['tool_calls', 'annotations'], isRemote: isRemoteInOpenAi })
  }
  // A stream reports no usage unless it is asked to.
  if (!body.stream) return body
  return { ...body, stream_options: { ...objectOf(body.stream_options), include_usage: true } }
}

function normaliseUsage(usage: JsonObject): TokenUsage {
  const details = objectOf(usage.prompt_tokens_details)
  // Some servers leave reasoning out of the completion count, but not out of the total.
  const beyondPrompt = countOf(usage.total_tokens) - countOf(usage.prompt_tokens)
  return splitInput({
    input: usage.prompt_tokens,
    output: Math.max(countOf(usage.completion_tokens), usage.prompt_tokens ? beyondPrompt : 0),
    cacheRead: usage.prompt_cache_hit_tokens ?? details.cached_tokens,
    cacheWrite: details.cache_write_tokens,
  })
}
