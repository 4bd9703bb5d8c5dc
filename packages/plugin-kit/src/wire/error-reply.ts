import { HTTP_STATUS, type PaddockError } from '@paddock/contracts/errors'
import { errorBody, errorFormatOf } from './error-body'

/** A refusal in the error format of the API that `path` belongs to, so that the harness shows its message. */
export function errorReply(path: string, error: PaddockError): Response {
  const status = HTTP_STATUS[error.code]
  const isFinal = status < 500 && status !== 429
  return Response.json(errorBody(errorFormatOf(path), status, error.message), {
    status,
    headers: isFinal ? { 'x-should-retry': 'false' } : {},
  })
}
