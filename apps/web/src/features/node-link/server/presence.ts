import { announce } from '@/platform/announce'
import type { Job } from '@/platform/jobs/job'
import type { Platform } from '@/platform/platform'
import { type Scope, systemScope } from '@/platform/scope'
import { type Link, ifCurrent } from './link'

/** How often a server vouches for the nodes that it holds, all in one statement. */
export const VOUCH_MS = 15_000
const STALE_MS = 3 * VOUCH_MS

export function announcePresence(scope: Scope): void {
  announce(scope, 'nodes', 'agents', 'harnesses.list')
}

export async function vouchFor({ db }: Platform, links: Link[]): Promise<void> {
  const greeted = links.filter(({ epoch }) => epoch > 0)
  if (greeted.length === 0) return
  const ids = greeted.map(({ scope }) => scope.actor.id)
  const epochs = greeted.map(({ epoch }) => epoch)
  await db.$executeRaw`
    UPDATE "Node" SET online = true, "lastSeenAt" = ${new Date()}
    FROM unnest(${ids}::text[], ${epochs}::int[]) AS link(id, epoch)
    WHERE "Node".id = link.id AND "Node".epoch = link.epoch`
}

export async function markOffline(link: Link): Promise<void> {
  if (link.epoch === 0) return
  const { count } = await link.scope.db.node.updateMany({
    where: ifCurrent(link),
    data: { online: false, lastSeenAt: new Date() },
  })
  if (count > 0) announcePresence(link.scope)
}

/** For a server that has the database to itself: at its start, no node can be connected. */
export async function markAllOffline({ db }: Platform): Promise<void> {
  await db.node.updateMany({ where: { online: true }, data: { online: false } })
}

const stale = (): { online: true; lastSeenAt: { lt: Date } } => ({
  online: true,
  lastSeenAt: { lt: new Date(Date.now() - STALE_MS) },
})

/** Nodes whose server died without marking them. */
export const loseNodeJob: Job = {
  name: 'lose-node',
  everyMs: VOUCH_MS,
  due: async ({ db }) =>
    (await db.node.findMany({ where: stale(), select: { id: true } })).map(({ id }) => id),
  async run(platform, id) {
    const [lost] = await platform.db.node.updateManyAndReturn({
      where: { id, ...stale() },
      data: { online: false },
    })
    if (lost) announcePresence(systemScope(platform, lost.teamId))
  },
}
