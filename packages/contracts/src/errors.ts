import { z } from 'zod'

/** Every error code, with the HTTP status it travels under. */
export const HTTP_STATUS = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  upstream: 502,
  unavailable: 503,
} as const

export type ErrorCode = keyof typeof HTTP_STATUS
export const errorCodeSchema = z.enum(Object.keys(HTTP_STATUS) as ErrorCode[])

/** A fault in one field of a form or one key of a spec. */
export interface FieldIssue {
  /** Dotted, such as `model.provider`. */
  path: string
  message: string
  /** Counted from 1, when the input was a file. */
  line?: number
}

/** The one error type that users see. Its message names the cause and the next step. */
export class PaddockError extends Error {
  readonly code: ErrorCode
  readonly issues: FieldIssue[]

  constructor(code: ErrorCode, message: string, options: { cause?: unknown; issues?: FieldIssue[] } = {}) {
    super(message, { cause: options.cause })
    this.name = 'PaddockError'
    this.code = code
    this.issues = options.issues ?? []
  }
}

/** Each bundle has its own copy of the class, so `instanceof` fails on an error that crossed bundles. */
export function isPaddockError(error: unknown): error is PaddockError {
  return error instanceof Error && error.name === 'PaddockError'
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `code` of a system error, such as `ENOENT`. */
export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined
}

/** Cut rather than refused: a problem is news that has to arrive, and may quote any length of input. */
const words = z.string().overwrite((text) => text.slice(0, 10_000))

/** A lasting fault that a person has to mend. */
export const problemSchema = z.object({
  code: z.string().max(100),
  cause: words,
  /** What to do about it, in words. */
  cure: words,
  /** The exact command that the cure refers to, if there is one. */
  command: words.optional(),
})
export type Problem = z.infer<typeof problemSchema>

export function describeProblem({ cause, cure, command }: Problem): string {
  return [cause, cure, command].filter(Boolean).join(' ')
}

/** Carries a `Problem` up to the code that reports it. */
export class ProblemError extends PaddockError {
  readonly problem: Problem

  constructor(problem: Problem) {
    super('conflict', describeProblem(problem))
    this.problem = problem
  }
}
