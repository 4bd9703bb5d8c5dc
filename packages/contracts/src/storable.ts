/** Postgres refuses NUL and half a surrogate pair, in `text` and in `jsonb` alike. */
export function storableText(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\u2400')
}

const MAX_DEPTH = 64

/** A copy of JSON data that Postgres will take: keys and strings are mended, and absurd nesting is cut. */
export function storable<T>(value: T): T {
  return mend(value, 0) as T
}

function mend(value: unknown, depth: number): unknown {
  if (typeof value === 'string') return storableText(value)
  if (typeof value !== 'object' || value === null) return value
  if (depth === MAX_DEPTH) return '[nested too deeply]'
  if (Array.isArray(value)) return value.map((item) => mend(item, depth + 1))
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [storableText(key), mend(item, depth + 1)]),
  )
}
