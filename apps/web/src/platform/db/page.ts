import { z } from 'zod'

export const pageSchema = z.object({
  limit: z.int().min(1).max(500).default(50),
  /** The `nextCursor` of the page before. */
  cursor: z
    .string()
    .regex(/^\d{1,15}_[\w-]{1,64}$/)
    .nullish(),
})
export type PageRequest = z.infer<typeof pageSchema>

export interface Page<Item> {
  items: Item[]
  nextCursor: string | null
}

/** A filter for the rows past a cursor, newest first by a time and then by id. It costs the same on any page. */
export function olderThan(cursor: PageRequest['cursor'], field: string): object {
  if (!cursor) return {}
  const split = cursor.indexOf('_')
  const time = new Date(Number(cursor.slice(0, split)))
  return { [field]: { lte: time }, NOT: { [field]: time, id: { gte: cursor.slice(split + 1) } } }
}

/** Makes a page from up to `limit + 1` rows. */
export function toPage<Row extends { id: string }, Item>(
  rows: Row[],
  limit: number,
  timeOf: (row: Row) => Date,
  view: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined
  return {
    items: rows.slice(0, limit).map(view),
    nextCursor: last ? `${timeOf(last).getTime()}_${last.id}` : null,
  }
}

/** Every page of a list, for an export. */
export async function* allPages<Item>(
  read: (page: PageRequest) => Promise<Page<Item>>,
): AsyncGenerator<Item[]> {
  let cursor: string | null = null
  do {
    const page: Page<Item> = await read({ limit: 2000, cursor })
    yield page.items
    cursor = page.nextCursor
  } while (cursor)
}
