import { PaddockError } from '@paddock/contracts/errors'
import type { ProviderAccess, ProviderHost } from '../provider'
import { type Attempt, explainUnreachable } from './explain-failure'

/** How one kind of provider is addressed. */
export interface Upstream {
  /** The URL that endpoints such as `/models` hang from. */
  root: (access: ProviderAccess) => string
  keyHeaders: (key: string) => Record<string, string>
  /** Sent unless the harness gives its own. */
  defaultHeaders?: Record<string, string>
}

export interface UpstreamRequest extends Attempt {
  signal: AbortSignal
  headers?: Record<string, string>
  /** With one, the request is a POST. */
  body?: string
}

/** The one place where the key is added. Throws a `PaddockError` when no answer comes. */
export async function askUpstream(
  host: ProviderHost,
  upstream: Upstream,
  request: UpstreamRequest,
): Promise<Response> {
  const { access, url, signal, body } = request
  const key = access.key?.trim()
  if (key && !/^[ -~]+$/.test(key)) {
    throw new PaddockError(
      'invalid',
      `The API key of provider "${access.name}" holds a line break or a character that no key has. ` +
        'Copy it again and set it with `paddock provider edit`.',
    )
  }
  try {
    return await host.fetch(url, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { ...upstream.defaultHeaders, ...request.headers, ...(key ? upstream.keyHeaders(key) : {}) },
      body,
      // A redirect would take the key to an address that its owner never chose.
      redirect: 'manual',
      signal,
    })
  } catch (error) {
    throw explainUnreachable(error, request)
  }
}
