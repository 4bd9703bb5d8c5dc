import { PaddockError } from '@paddock/contracts/errors'

/** A refusal that a form can show beside the field at fault. */
export function fieldError(path: string, message: string): PaddockError {
  return new PaddockError('invalid', message, { issues: [{ path, message }] })
}
