import { setTimeout as sleep } from 'node:timers/promises'
import { teamChannel } from '@/platform/announce'
import { openInbox } from '@/platform/bus/inbox'
import { procedure, router } from '@/platform/trpc'

/** A busy team would otherwise have every dashboard reading its lists without pause. */
const COALESCE_MS = 150

export const changesRouter = router({
  /**
   * The paths of routers or queries whose answers have changed, or `all` when some may have been missed.
   * It carries no data, so it needs no more than the right to see the team.
   */
  watch: procedure('team.read').subscription(async function* ({
    ctx: { scope },
    signal,
  }): AsyncGenerator<string[] | 'all'> {
    const inbox = await openInbox<string[]>(scope.bus, teamChannel(scope.teamId), { signal })
    yield 'all'
    for (let batch = await inbox.next(); batch; batch = await inbox.next()) {
      yield batch.missed ? 'all' : [...new Set(batch.messages.flat())]
      await sleep(COALESCE_MS)
    }
  }),
})
