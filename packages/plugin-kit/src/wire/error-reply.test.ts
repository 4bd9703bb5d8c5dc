import { PaddockError } from '@paddock/contracts/errors'
import { expect, it } from 'vitest'
import { errorReply } from './error-reply'

const message = 'No.'
const openAi = { error: { type: 'permission_error', param: null, code: null, message } }

it.each([
  ['/v1/messages?beta=true', { type: 'error', error: { type: 'permission_error', message } }],
  ['/v1/messages/count_tokens', { type: 'error', error: { type: 'permission_error', message } }],
  ['/v1beta/models/m:generateContent', { error: { code: 403, status: 'PERMISSION_DENIED', message } }],
  ['/v1/responses', openAi],
  ['/unknown', openAi],
])('refuses %s in its own format', async (path, body) => {
  expect(await errorReply(path, new PaddockError('forbidden', message)).json()).toEqual(body)
})

it.each([
  ['conflict', 409, 'false'],
  ['rate_limited', 429, null],
  ['unavailable', 503, null],
] as const)('says whether %s is worth a retry', (code, status, header) => {
  const reply = errorReply('/v1/messages', new PaddockError(code, message))
  expect([reply.status, reply.headers.get('x-should-retry')]).toEqual([status, header])
})
