import type { ModelApi, TokenUsage } from '@paddock/contracts/model'
import type { JsonObject } from '../wire/json'
import { MODEL } from './provider-rig'

/** One exchange in the shapes that an API documents. */
export interface Sample {
  path: string
  streamPath: string
  version: string
  keyHeader: string
  body: JsonObject
  withLimit: (limit: number) => JsonObject
  clientTool: JsonObject
  providerTool: JsonObject
  withImage: (url: string) => JsonObject
  reply: JsonObject
  /** Only with the last one is the stream whole. */
  events: JsonObject[]
  /** What both `reply` and `events` come to. */
  usage: TokenUsage
  wrongKey: [status: number, body: JsonObject]
  unknownModel: JsonObject
  overflow: { error: JsonObject & { message: string } }
}

const USAGE = { inputTokens: 100, outputTokens: 30, cacheReadTokens: 900, cacheWriteTokens: 0 }
const HELLO = [{ role: 'user', content: 'Hello' }]

const anthropicInput = { input_tokens: 100, cache_read_input_tokens: 900, cache_creation_input_tokens: 50 }
const anthropic: Sample = {
  path: '/v1/messages',
  streamPath: '/v1/messages?beta=true',
  version: '/v1',
  keyHeader: 'x-api-key',
  body: { model: MODEL, messages: HELLO },
  withLimit: (limit) => ({ max_tokens: limit }),
  clientTool: { name: 'run', input_schema: { type: 'object' } },
  providerTool: { type: 'web_fetch_20250910', name: 'web_fetch' },
  withImage: (url) => ({
    messages: [{ role: 'user', content: [{ type: 'image', source: { type: 'url', url } }] }],
  }),
  reply: { type: 'message', content: [], usage: { ...anthropicInput, output_tokens: 30 } },
  events: [
    { type: 'message_start', message: { usage: { ...anthropicInput, output_tokens: 1 } } },
    { type: 'message_delta', usage: { output_tokens: 12 } },
    { type: 'message_delta', usage: { input_tokens: null, output_tokens: 30 } },
    { type: 'message_stop' },
  ],
  usage: { ...USAGE, cacheWriteTokens: 50 },
  wrongKey: [401, { type: 'error', error: { type: 'authentication_error', message: 'invalid x-api-key' } }],
  unknownModel: { type: 'error', error: { type: 'not_found_error', message: `model: ${MODEL}` } },
  overflow: {
    error: { type: 'invalid_request_error', message: 'prompt is too long: 200001 tokens > 200000 maximum' },
  },
}

const openAi = {
  version: '/v1',
  keyHeader: 'authorization',
  usage: USAGE,
  wrongKey: [401, { error: { code: 'invalid_api_key', message: 'Incorrect API key provided.' } }],
  unknownModel: { error: { code: 'model_not_found', message: `The model ${MODEL} does not exist.` } },
  overflow: {
    error: {
      code: 'context_length_exceeded',
      message: "This model's maximum context length is 8192 tokens.",
    },
  },
} satisfies Partial<Sample>

const chatUsage = {
  prompt_tokens: 1000,
  completion_tokens: 30,
  total_tokens: 1030,
  prompt_tokens_details: { cached_tokens: 900 },
  completion_tokens_details: { reasoning_tokens: 20 },
}
const chat: Sample = {
  ...openAi,
  path: '/v1/chat/completions',
  streamPath: '/v1/chat/completions',
  body: { model: MODEL, messages: HELLO },
  withLimit: (limit) => ({ max_tokens: limit }),
  clientTool: { type: 'function', function: { name: 'run' } },
  providerTool: { type: 'openrouter:web_search' },
  withImage: (url) => ({
    messages: [{ role: 'user', content: [{ type: 'image_url', image_url: { url } }] }],
  }),
  reply: { choices: [], usage: chatUsage },
  events: [
    { choices: [{ delta: { content: 'Hi' }, finish_reason: null }], usage: null },
    { choices: [{ delta: {}, finish_reason: 'stop' }], usage: chatUsage },
  ],
}

const responsesUsage = {
  input_tokens: 1000,
  output_tokens: 30,
  input_tokens_details: { cached_tokens: 900 },
  output_tokens_details: { reasoning_tokens: 20 },
}
const responses: Sample = {
  ...openAi,
  path: '/v1/responses',
  streamPath: '/v1/responses',
  body: { model: MODEL, input: HELLO },
  withLimit: (limit) => ({ max_output_tokens: limit }),
  clientTool: { type: 'function', name: 'run' },
  providerTool: { type: 'mcp', server_label: 'docs', server_url: 'https://example.com/mcp' },
  withImage: (url) => ({ input: [{ role: 'user', content: [{ type: 'input_image', image_url: url }] }] }),
  reply: { object: 'response', error: null, usage: responsesUsage },
  events: [
    { type: 'response.created', response: { usage: null } },
    { type: 'response.completed', response: { usage: responsesUsage } },
  ],
}

const googleReply = {
  candidates: [{ finishReason: 'STOP' }],
  usageMetadata: {
    promptTokenCount: 1000,
    cachedContentTokenCount: 900,
    candidatesTokenCount: 10,
    thoughtsTokenCount: 20,
  },
}
const google: Sample = {
  path: `/v1beta/models/${MODEL}:generateContent`,
  streamPath: `/v1beta/models/${MODEL}:streamGenerateContent?alt=sse`,
  version: '/v1beta',
  keyHeader: 'x-goog-api-key',
  body: { contents: [{ role: 'user', parts: [{ text: 'Hello' }] }] },
  withLimit: (limit) => ({ generationConfig: { maxOutputTokens: limit } }),
  clientTool: { functionDeclarations: [{ name: 'run' }] },
  providerTool: { urlContext: {} },
  withImage: (url) => ({ contents: [{ parts: [{ fileData: { fileUri: url } }] }] }),
  reply: googleReply,
  events: [{ candidates: [{}], usageMetadata: { promptTokenCount: 1000 } }, googleReply],
  usage: USAGE,
  wrongKey: [
    400,
    { error: { code: 400, message: 'API key not valid.', details: [{ reason: 'API_KEY_INVALID' }] } },
  ],
  unknownModel: { error: { code: 404, status: 'NOT_FOUND', message: `models/${MODEL} is not found.` } },
  overflow: {
    error: { status: 'INVALID_ARGUMENT', message: 'The input token count exceeds the maximum allowed.' },
  },
}

export const SAMPLES: Record<ModelApi, Sample> = {
  'anthropic-messages': anthropic,
  'openai-chat': chat,
  'openai-responses': responses,
  'google-generate': google,
}
