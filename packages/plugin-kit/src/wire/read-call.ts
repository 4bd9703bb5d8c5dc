import { PaddockError } from '@paddock/contracts/errors'
import type { CallPolicy, ModelCall } from '../provider'
import { isObject, type JsonObject, parseJson, textOf } from './json'
import type { Route, WireFormat } from './wire-format'

/** Far above any tool schema, and far below what overflows the stack of code that walks a body. */
const MAX_DEPTH = 200

export interface ReadCall {
  format: WireFormat
  route: Route
  /** With its `?`, or empty. */
  query: string
  /** As the policy spells it. */
  model: string
  body: JsonObject
}

/** Checks that a call is inference, in one of these formats, on a model that the policy allows. */
export function readCall(call: ModelCall, formats: WireFormat[], policy: CallPolicy): ReadCall {
  const [pathname = '', search] = call.path.split('?', 2)
  for (const format of formats) {
    const route = call.method === 'POST' ? format.route(pathname) : undefined
    if (!route) continue
    const body = readBody(call.body)
    const given = search?.split('&') ?? []
    const query = format.query.filter((parameter) => given.includes(parameter)).join('&')
    return { format, route, query: query && `?${query}`, model: allowedModel(route, body, policy), body }
  }
  const paths = formats.flatMap((format) => format.paths).join(', ')
  throw new PaddockError(
    'not_found',
    `Paddock passes only inference calls to this provider, and ${call.method} ${pathname.slice(0, 200)} ` +
      `is not one. Use POST on ${paths}.`,
  )
}

function readBody(text: string): JsonObject {
  const body = parseJson(text.replace(/^\uFEFF/, ''))
  if (!isObject(body)) {
    throw new PaddockError('invalid', 'The body of this model call is not a JSON object. Send it as one.')
  }
  if (nestsDeeperThan(body, MAX_DEPTH)) {
    throw new PaddockError(
      'invalid',
      `This model call nests more than ${MAX_DEPTH} levels deep. Flatten its tool schemas or its input.`,
    )
  }
  return body
}

function nestsDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false
  return depth === 0 || Object.values(value).some((child) => nestsDeeperThan(child, depth - 1))
}

function allowedModel(route: Route, body: JsonObject, policy: CallPolicy): string {
  const asked = route.model ?? textOf(body.model)
  if (asked === undefined) {
    throw new PaddockError('invalid', 'This model call names no model. Set "model" in its body.')
  }
  // Google's own list spells a name with the prefix that its paths already carry.
  const spellings = route.model ? [asked, `models/${asked}`] : [asked]
  const model = policy.models.find((allowed) => spellings.includes(allowed))
  if (model === undefined) {
    throw new PaddockError(
      'forbidden',
      `This agent may not use the model "${asked.slice(0, 200)}". Use ${policy.models.join(' or ')}, ` +
        'or change name under [model] in its spec.',
    )
  }
  return model
}
