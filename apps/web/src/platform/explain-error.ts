import { PaddockError, isPaddockError } from '@paddock/contracts/errors'
import { ZodError } from 'zod'

/** What a caller may be told about an error. Anything unforeseen keeps its details for the log. */
export function explainError(error: unknown): PaddockError {
  if (isPaddockError(error)) return error
  if (error instanceof ZodError) {
    const issues = error.issues.map(({ path, message }) => ({ path: path.join('.'), message }))
    const lines = issues.slice(0, 10).map(({ path, message }) => (path ? `${path}: ${message}` : message))
    return new PaddockError('invalid', lines.join('\n'), { issues })
  }
  return new PaddockError('internal', 'The server failed at this. Try again; its log has the cause.', {
    cause: error,
  })
}
