import { z } from 'zod'

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }
const PART = /(\d+(?:\.\d+)?)(ms|s|m|h|d)/g

/** Milliseconds in a duration that `durationSchema` accepted. */
export function durationMs(duration: string): number {
  const parts = [...duration.matchAll(PART)]
  return Math.round(
    parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0),
  )
}

/** A duration such as `90s`, `10m` or `1h30m`, no longer than `longest`. */
export function durationSchema(longest: string): z.ZodString {
  const hint = 'Write a duration in quotes, with its unit: "90s", "10m" or "1h30m".'
  return z
    .string(hint)
    .max(40, { error: hint, abort: true })
    .overwrite((text) => text.replaceAll(/\s/g, '').toLowerCase())
    .regex(new RegExp(`^(?:${PART.source})+$`), { error: hint, abort: true })
    .refine((text) => durationMs(text) > 0, 'Use a duration above zero.')
    .refine((text) => durationMs(text) <= durationMs(longest), `Use at most ${longest}.`)
}
