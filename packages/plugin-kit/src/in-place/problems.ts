import { type Problem, ProblemError, messageOf } from '@paddock/contracts/errors'

export function startFailed(why: string): Problem {
  return {
    code: 'sandbox_failed',
    cause: `The sandbox did not start: ${why.trim().slice(-2000)}`,
    cure: "Mend that on the node's machine, then start the agent again.",
  }
}

export function problemOf(error: unknown): Problem {
  return error instanceof ProblemError ? error.problem : startFailed(messageOf(error))
}
