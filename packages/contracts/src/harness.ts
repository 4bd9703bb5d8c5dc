import { z } from 'zod'
import { problemSchema } from './errors'
import { portSchema } from './lends'

const reason = z
  .string()
  .trim()
  .min(1, 'Say why the harness needs it.')
  .max(300)
  .regex(/^\P{Cc}*$/u, 'Use one line of plain text.')

/** What a harness wants beyond the sandbox's defaults. The node's owner allows it on the machine itself. */
export const needSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('lan'), reason }),
  z.strictObject({ kind: z.literal('port'), port: portSchema, reason }),
  z.strictObject({ kind: z.literal('unsandboxed'), reason }),
])
export type Need = z.infer<typeof needSchema>

export function describeNeed(need: Need): string {
  if (need.kind === 'port') return `port ${need.port} of the node’s machine`
  return need.kind === 'lan' ? 'the node’s private network' : 'to run with no sandbox'
}

/** One line of what a node's owner has allowed. `key` is the author's, for an outside harness. */
export const needGrantSchema = z.object({
  harness: z.string(),
  key: z.string().optional(),
  needs: z.array(needSchema),
})
export type NeedGrant = z.infer<typeof needGrantSchema>

export const LOG_TAIL = 4000
const logTail = z.string().overwrite((text) => text.slice(-LOG_TAIL))

/** How one harness stands on one node. */
export const installStateSchema = z.object({
  name: z.string().max(100),
  state: z.enum(['installing', 'installed', 'failed']),
  /** The version that runs. After a failed upgrade it is the earlier one; null when none does. */
  version: z.string().max(100).nullable(),
  /** The version that is, or was last, being installed. */
  wanted: z.string().max(100),
  /** The steps of that install, and how many of them are done. */
  steps: z.array(z.string().max(200)).max(50),
  done: z.int().nonnegative(),
  log: logTail,
  problem: problemSchema.nullable(),
  /** When a failed install is next tried by itself. */
  retryAt: z.string().max(40).nullable(),
})
export type InstallState = z.infer<typeof installStateSchema>

export function describeProgress({ name, wanted, steps, done }: InstallState): string {
  return `Installing ${name} ${wanted}, step ${Math.min(done + 1, steps.length)} of ${steps.length}: ${steps[done] ?? 'Finishing'}`
}

/** One line of the conformance kit's report. `skipped`: the harness does not claim what the check is about. */
export const checkResultSchema = z.object({
  id: z.string().max(50),
  title: z.string().max(200),
  outcome: z.enum(['passed', 'failed', 'skipped']),
  detail: z.string().max(10_000),
})
export type CheckResult = z.infer<typeof checkResultSchema>

export const checkRunSchema = z.object({
  running: z.boolean(),
  results: z.array(checkResultSchema).max(100),
  /** Why the checks could not be run at all. */
  problem: problemSchema.nullable(),
})
export type CheckRun = z.infer<typeof checkRunSchema>

/** A harness's own sign-in or sign-out, running in an agent's home. */
export const signInRunSchema = z.object({
  state: z.enum(['running', 'succeeded', 'failed']),
  /** All that it has printed, without terminal escapes. */
  output: z.string().max(100_000),
})
export type SignInRun = z.infer<typeof signInRunSchema>
