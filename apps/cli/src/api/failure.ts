import { PaddockError, isPaddockError } from '@paddock/contracts/errors'

/** The server never got to judge the request, or its answer was lost. Trying again may work. */
export class Unreachable extends PaddockError {
  /** No connection was made, so the request certainly did not arrive. */
  readonly refused: boolean

  constructor(message: string, { cause, refused = false }: { cause?: unknown; refused?: boolean } = {}) {
    super('unavailable', message, { cause })
    this.refused = refused
  }
}

/** tRPC's client wraps whatever its `fetch` throws. */
export function failureOf(error: unknown): PaddockError | undefined {
  if (isPaddockError(error)) return error
  return error instanceof Error && isPaddockError(error.cause) ? error.cause : undefined
}
