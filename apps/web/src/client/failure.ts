import { PaddockError, isPaddockError, messageOf } from '@paddock/contracts/errors'
import { isTRPCClientError } from '@trpc/client'
import type { ApiRouter } from '@/entry/api-router'

export const UNREACHABLE = 'The server did not answer. Check that it is running, then try again.'

/** Whatever a call threw, as an error with a code and a sentence to show. */
export function failureOf(error: unknown): PaddockError {
  if (isPaddockError(error)) return error
  if (!isTRPCClientError<ApiRouter>(error)) return new PaddockError('internal', messageOf(error))
  if (error.data) return new PaddockError(error.data.code, error.message, { issues: error.data.issues })
  return new PaddockError('unavailable', error.message)
}
