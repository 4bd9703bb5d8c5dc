import { inspect } from 'node:util'
import { messageOf } from '@paddock/contracts/errors'
import { redact } from '@paddock/contracts/redact'
import { failureOf } from '../api/failure'
import { flags } from './flags'
import { note } from './output'
import { UsageError } from './usage-error'

/** Prints an error, and returns the exit code for it. */
export function reportFailure(error: unknown): 1 | 2 {
  const foreseen = error instanceof UsageError || failureOf(error)
  const hint = foreseen || flags.verbose ? '' : '\nAdd --verbose to see where this came from.'
  note(redact(`error: ${messageOf(error)}${hint}`))
  if (flags.verbose) note(redact(inspect(error)))
  return error instanceof UsageError ? 2 : 1
}
