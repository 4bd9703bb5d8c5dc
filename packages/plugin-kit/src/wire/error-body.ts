import type { JsonObject } from './json'

/** Chat Completions and Responses share one error format. */
export type ErrorFormat = 'anthropic' | 'openai' | 'google'

const NAMES: Record<number, Record<ErrorFormat, string>> = {
  401: { anthropic: 'authentication_error', openai: 'authentication_error', google: 'UNAUTHENTICATED' },
  403: { anthropic: 'permission_error', openai: 'permission_error', google: 'PERMISSION_DENIED' },
  404: { anthropic: 'not_found_error', openai: 'invalid_request_error', google: 'NOT_FOUND' },
  413: { anthropic: 'request_too_large', openai: 'invalid_request_error', google: 'INVALID_ARGUMENT' },
  429: { anthropic: 'rate_limit_error', openai: 'rate_limit_error', google: 'RESOURCE_EXHAUSTED' },
  500: { anthropic: 'api_error', openai: 'server_error', google: 'INTERNAL' },
}
const CALLER_FAULT = {
  anthropic: 'invalid_request_error',
  openai: 'invalid_request_error',
  google: 'INVALID_ARGUMENT',
}
const SERVER_FAULT = { anthropic: 'api_error', openai: 'server_error', google: 'UNAVAILABLE' }

export function errorFormatOf(path: string): ErrorFormat {
  if (/^\/v1\/messages([/?]|$)/.test(path)) return 'anthropic'
  return path.startsWith('/v1beta/') ? 'google' : 'openai'
}

/** `fields` are the provider's own, such as `code`, which harnesses match on. */
export function errorBody(
  format: ErrorFormat,
  status: number,
  message: string,
  fields: JsonObject = {},
): JsonObject {
  const name = (NAMES[status] ?? (status < 500 ? CALLER_FAULT : SERVER_FAULT))[format]
  switch (format) {
    case 'anthropic':
      return { type: 'error', error: { type: name, ...fields, message } }
    case 'openai':
      return { error: { type: name, param: null, code: null, ...fields, message } }
    case 'google':
      return { error: { code: status, status: name, ...fields, message } }
  }
}
