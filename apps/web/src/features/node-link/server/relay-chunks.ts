import type { Chunk } from '@paddock/contracts/protocol/live'
import { type ThreadSignal, threadChannel } from '@/features/threads/server'
import type { Link } from './link'

const MAX_REMEMBERED = 1000
const threadsOfLink = new WeakMap<Link, Set<string>>()

/** A node may write only into the threads of its own agents. That is looked up once per link and thread. */
async function mayWrite(link: Link, threadId: string): Promise<boolean> {
  const known = threadsOfLink.get(link) ?? new Set()
  if (known.has(threadId)) return true
  const { db, actor } = link.scope
  if ((await db.thread.count({ where: { id: threadId, agent: { nodeId: actor.id } } })) === 0) return false
  if (known.size >= MAX_REMEMBERED) known.clear()
  threadsOfLink.set(link, known.add(threadId))
  return true
}

/** Passes text that is still being written to whoever is watching, on any server. */
export async function relayChunks(link: Link, chunks: Chunk[]): Promise<void> {
  const { bus, teamId } = link.scope
  for (const chunk of chunks) {
    if (!(await mayWrite(link, chunk.threadId))) continue
    bus.publish(threadChannel(teamId, chunk.threadId), { chunks: [chunk] } satisfies ThreadSignal)
  }
}
