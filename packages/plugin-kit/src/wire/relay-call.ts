import { isPaddockError, PaddockError } from '@paddock/contracts/errors'
import type { AdmittedCall, CallPolicy, ModelCall, ProviderHost, SendOptions } from '../provider'
import { errorBody, errorFormatOf } from './error-body'
import { errorReply } from './error-reply'
import { type Attempt, UnansweredError, explainFailure, isWebPage } from './explain-failure'
import { type JsonObject, omitFields } from './json'
import { measureInput } from './measure-input'
import { meterReply } from './meter-reply'
import { type ReadCall, readCall } from './read-call'
import { redactText } from './redact-key'
import { relayBody } from './relay-body'
import { startSettlement } from './settlement'
import { NO_TOKENS } from './token-counts'
import { askUpstream, type Upstream } from './upstream'
import type { WireFormat } from './wire-format'

const REPLY_HEADERS = [
  'content-type',
  'retry-after',
  'retry-after-ms',
  'x-should-retry',
  'request-id',
  'x-request-id',
]

interface CheckedCall extends ReadCall {
  path: string
  headers: Record<string, string>
}

/** `Provider.admit` for a provider that is reached over HTTP. */
export function relayCalls(
  host: ProviderHost,
  upstream: Upstream,
  formats: WireFormat[],
): (call: ModelCall, policy: CallPolicy) => AdmittedCall {
  return (call, policy) => {
    const read = readCall(call, formats, policy)
    const checked = {
      ...read,
      path: call.path,
      body: omitFields(
        read.format.restrict(read.body, policy),
        policy.listPriceOnly ? read.format.premiumFields : [],
      ),
      headers: { ...pickHeaders(call.headers, read.format.headers), 'content-type': 'application/json' },
    }
    return {
      model: checked.model,
      requestedOutputTokens: checked.format.outputLimitOf(checked.body),
      measure: () => (read.route.countsOnly ? null : measureInput(checked.body, read.format.imageTokens)),
      send: (options) => send(host, upstream, checked, options),
    }
  }
}

async function send(
  host: ProviderHost,
  upstream: Upstream,
  call: CheckedCall,
  options: SendOptions,
): Promise<Response> {
  const { access, signal } = options
  const settle = startSettlement(call.model, options)
  const wasStopped = signal.aborted
  let attempt: Attempt
  let response: Response
  try {
    attempt = { access, model: call.model, url: upstream.root(access) + call.route.endpoint + call.query }
    // The body is written anew, so the provider cannot read it differently (a repeated field) than it was checked.
    const body = JSON.stringify(limitedBody(call, options.maxOutputTokens))
    response = await askUpstream(host, upstream, { ...attempt, headers: call.headers, body, signal })
  } catch (error) {
    await settle(0, error instanceof UnansweredError && !wasStopped ? null : NO_TOKENS)
    const isExplained = isPaddockError(error) && !signal.aborted
    const stopped = `The call to provider "${access.name}" was stopped before it was answered. Try again.`
    return errorReply(call.path, isExplained ? error : new PaddockError('unavailable', stopped))
  }

  const { status } = response
  const headers = pickHeaders(response.headers, REPLY_HEADERS, access.key)
  if (!response.ok || !response.body || isWebPage(response)) {
    const reply = await failureReply(call.path, response, attempt, headers)
    await settle(status, null)
    return reply
  }

  const meter = meterReply(call.format, /event-stream/i.test(headers['content-type'] ?? ''))
  const body = relayBody(response.body, {
    access,
    meter,
    signal,
    settle: () => settle(status, call.route.countsOnly ? NO_TOKENS : meter.usage(), meter.isPartial()),
  })
  return new Response(body, { status, headers })
}

function limitedBody({ format, route, body }: CheckedCall, limit: number | undefined): JsonObject {
  if (limit === undefined || route.countsOnly) return body
  return format.withOutputLimit(body, Math.min(limit, format.outputLimitOf(body) ?? limit))
}

/** An error keeps its status, so that the harness retries just what it would have retried. */
async function failureReply(
  path: string,
  response: Response,
  attempt: Attempt,
  headers: Record<string, string>,
): Promise<Response> {
  const { message, fields } = await explainFailure(response, attempt)
  const isError = response.status >= 400 && response.status < 600
  const status = isError ? response.status : 502
  return Response.json(errorBody(errorFormatOf(path), status, message, fields), {
    status,
    headers: { ...(isError ? headers : { 'x-should-retry': 'false' }), 'content-type': 'application/json' },
  })
}

function pickHeaders(headers: Headers, names: string[], key?: string): Record<string, string> {
  const picked = [...headers].filter(([name]) => names.includes(name))
  return Object.fromEntries(picked.map(([name, value]) => [name, redactText(value, key)]))
}
