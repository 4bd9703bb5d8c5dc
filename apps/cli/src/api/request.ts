import {
  type ErrorCode,
  type FieldIssue,
  HTTP_STATUS,
  PaddockError,
  messageOf,
  systemCodeOf,
} from '@paddock/contracts/errors'
import { Unreachable } from './failure'

export interface Target {
  url: string
  token?: string
}

/** A route's refusal, or a procedure's. */
interface Refusal {
  error?: { message?: unknown; code?: unknown; data?: { code?: unknown; issues?: FieldIssue[] } }
}

const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND']

function isErrorCode(code: unknown): code is ErrorCode {
  return typeof code === 'string' && Object.hasOwn(HTTP_STATUS, code)
}

export function unreachable(url: string, error: unknown): Unreachable {
  const cause = error instanceof Error && error.cause ? error.cause : error
  const code = systemCodeOf(cause) ?? ''
  return new Unreachable(
    `Cannot reach the server at ${url} (${code || messageOf(cause).trim()}). ` +
      'Check the URL, and that `paddock up` or `paddock server` is running there.',
    { cause, refused: NEVER_CONNECTED.includes(code) },
  )
}

export function notPaddock(url: string, status: number): PaddockError {
  const message = `${url} answered with HTTP ${status}, and not as Paddock does. Check the URL and any proxy.`
  return [502, 503, 504].includes(status) ? new Unreachable(message) : new PaddockError('upstream', message)
}

async function refusal({ url, token }: Target, response: Response): Promise<PaddockError> {
  const body = (await response.json().catch(() => null)) as Refusal | null
  const { message, data, code: routeCode } = body?.error ?? {}
  const code = data?.code ?? routeCode
  if (typeof message !== 'string' || !isErrorCode(code)) return notPaddock(url, response.status)
  if (code === 'unavailable' && response.headers.has('retry-after')) return new Unreachable(message)
  const cure = code === 'unauthenticated' && token ? `\n  paddock login ${url}` : ''
  return new PaddockError(code, message + cure, { issues: data?.issues })
}

/** Resolves only with a successful response. Anything else becomes an error with its cause and cure. */
export async function request(target: Target, path: string, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers)
  if (target.token) headers.set('authorization', `Bearer ${target.token}`)
  // With redirects refused, a password goes nowhere else, and fetch keeps no copy of an upload for a resend.
  const options = { ...init, headers, redirect: 'error', window: null, duplex: 'half' } as const
  const response = await fetch(new URL(path, target.url), options).catch((error: unknown) => {
    throw unreachable(target.url, error)
  })
  if (!response.ok) throw await refusal(target, response)
  return response
}
