import { z } from 'zod'

export const commandNameSchema = z
  .string()
  .trim()
  .regex(/^[\w[][\w.+@-]{0,99}$/, 'Write the name of a program, such as "git", with no path or arguments.')

const UNIT_BYTES: Record<string, number> = { m: 2 ** 20, g: 2 ** 30 }
const SIZE = /^(\d{1,7}(?:\.\d{1,3})?) ?([mg])(?:i?b)?$/i

/** The bytes in a size that `sandboxLimitsSchema` accepted. */
export function sizeBytes(size: string): number {
  const [, count, unit = ''] = SIZE.exec(size) ?? []
  return Math.round(Number(count) * (UNIT_BYTES[unit.toLowerCase()] ?? 0))
}

const SIZE_HINT = 'Write a size with its unit: "512MB" or "4GB".'

/** For each of an agent's sandboxes, the harness included. */
export const sandboxLimitsSchema = z.strictObject({
  /** Threads count as processes. */
  processes: z.int().min(64, 'Use 64 or more: a harness has threads of its own.').max(1_000_000).optional(),
  cpus: z.number().min(0.1).max(1024).optional(),
  memory: z
    .string(SIZE_HINT)
    .trim()
    .regex(SIZE, { error: SIZE_HINT, abort: true })
    .refine((size) => sizeBytes(size) >= 128 * 2 ** 20, 'Use 128MB or more: the harness counts too.')
    .optional(),
})

/** Whether a node can hold a sandbox to one kind of limit. */
export const limitSupportSchema = z.object({
  name: z.string().max(50),
  holds: z.boolean(),
  /** By what means, or else why not and what would mend that. */
  detail: z.string().max(1000),
})
export type LimitSupport = z.infer<typeof limitSupportSchema>
