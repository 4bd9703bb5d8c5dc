import { clip } from '../clip'

/** Why a model call failed, and what could make it pass. */
export class ModelFailure extends Error {
  constructor(
    message: string,
    readonly cure: 'retry' | 'compact' | 'drop-images' | 'none',
    readonly retryAfterMs?: number,
  ) {
    super(message)
  }
}

/** The fields of the SDK's `APICallError`, and of the error objects that providers put inside a stream. */
interface Thrown {
  message?: string
  type?: string
  code?: string | number
  statusCode?: number
  responseHeaders?: Record<string, string>
  responseBody?: string
  cause?: Thrown
}

const OVERFLOW =
  /context[ _](length|window|size|limit)|(prompt|input) is too long|maximum (prompt length|number of tokens)|request_too_large/i
const ABOUT_IMAGES = /image|vision|multimodal/i
/** An error inside a stream has no status of its own. These kinds stand for a 4xx. */
const CALLERS_FAULT =
  /invalid_request|authentication|permission|not_found|billing|insufficient_quota|too_large/

export function toFailure(error: unknown): ModelFailure {
  if (error instanceof ModelFailure) return error
  const thrown: Thrown = typeof error === 'object' && error ? error : { message: String(error) }
  const said = thrown.responseBody ? readBody(thrown.responseBody) : thrown
  const kind = `${said.type} ${said.code}`
  const status = thrown.statusCode ?? (typeof said.code === 'number' ? said.code : 0)
  const headers = thrown.responseHeaders ?? {}
  const message = describe(thrown, said, status)

  const refused = status !== 429 && ((status >= 400 && status < 500) || CALLERS_FAULT.test(kind))
  if (status === 413 || (status !== 429 && OVERFLOW.test(`${kind} ${message}`))) {
    return new ModelFailure(message, 'compact')
  }
  if (refused) return new ModelFailure(message, ABOUT_IMAGES.test(message) ? 'drop-images' : 'none')
  if (headers['x-should-retry'] === 'false' || kind.includes('insufficient_quota')) {
    return new ModelFailure(message, 'none')
  }
  return new ModelFailure(message, 'retry', retryAfterMs(headers))
}

function describe(thrown: Thrown, said: Thrown, status: number): string {
  const cutOff = status < 400 && thrown instanceof Error
  if (cutOff) return `The call to the model broke off: ${clip(thrown.cause?.message ?? thrown.message, 500)}`
  if (typeof said.message === 'string' && said.message) return said.message
  const body = clip(thrown.responseBody?.trim() ?? '', 500)
  return `The model provider answered with ${status ? `HTTP ${status}` : 'an error'}${body ? `: ${body}` : '.'}`
}

/** The provider packages drop the message of any error body that is not exactly in their own provider's shape. */
function readBody(body: string): Thrown {
  try {
    const parsed = JSON.parse(body) as Thrown & { error?: Thrown | string }
    return typeof parsed.error === 'string' ? { message: parsed.error } : (parsed.error ?? parsed)
  } catch {
    return {}
  }
}

function retryAfterMs({ 'retry-after': value }: Record<string, string>): number | undefined {
  if (!value) return undefined
  const ms = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0)
}
