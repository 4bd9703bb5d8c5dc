import { note } from '../terminal/output'

const PAGE_SIZE = 500

type ReadPage<Item> = (page: {
  limit: number
  cursor: string | null
}) => Promise<{ items: Item[]; nextCursor: string | null }>

/** Follows the cursor until `limit` items are read, and says so if that leaves some out. */
export async function readPages<Item>(readPage: ReadPage<Item>, limit = Infinity): Promise<Item[]> {
  const items: Item[] = []
  let cursor: string | null = null
  do {
    const page = await readPage({ limit: Math.min(PAGE_SIZE, limit - items.length), cursor })
    items.push(...page.items)
    cursor = page.nextCursor
  } while (cursor && items.length < limit)
  if (cursor) note(`These are the newest ${limit}. Raise --limit to see more.`)
  return items
}
