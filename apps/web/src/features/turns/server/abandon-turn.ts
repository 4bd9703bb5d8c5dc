import { CUT_OFF_MS } from '@paddock/contracts/protocol/handshake'
import type { Prisma } from '@paddock/db/client'
import { OPEN_STATES } from '@/features/threads/server'
import type { Job } from '@/platform/jobs/job'
import { systemScope } from '@/platform/scope'
import { endTurn } from './end-turn'

const STOP_GRACE_MS = 15_000
/** After the server itself has been away, nodes get this long to come back with their own account. */
const RECONNECT_GRACE_MS = 60_000

/** Open turns whose agent has lost its node. */
export const STRANDED: Prisma.TurnWhereInput = { state: { in: OPEN_STATES }, agent: { nodeId: null } }

function abandoned(): Prisma.TurnWhereInput {
  const before = (ms: number): { lt: Date } => ({ lt: new Date(Date.now() - ms) })
  return {
    OR: [
      STRANDED,
      { state: { in: ['sent', 'running'] }, stopRequestedAt: before(STOP_GRACE_MS) },
      ...(process.uptime() * 1000 > RECONNECT_GRACE_MS
        ? [
            {
              state: 'running',
              node: { online: false, lastSeenAt: before(CUT_OFF_MS + RECONNECT_GRACE_MS) },
            } as const,
          ]
        : []),
    ],
  }
}

/** Every turn ends, even one whose node never speaks again. */
export const abandonTurnJob: Job = {
  name: 'abandon-turn',
  everyMs: 5000,
  due: async ({ db }) =>
    (await db.turn.findMany({ where: abandoned(), select: { id: true } })).map(({ id }) => id),
  async run(platform, id) {
    const turn = await platform.db.turn.findFirst({ where: { id, ...abandoned() } })
    if (!turn) return
    const ending = turn.stopRequestedAt
      ? ({
          status: 'stopped',
          reason: 'Its node has not confirmed the stop, and will be told again.',
        } as const)
      : ({
          status: 'interrupted',
          reason: turn.nodeId ? 'Its node was offline for over ten minutes.' : 'Its node was revoked.',
        } as const)
    await systemScope(platform, turn.teamId).transact((tx) => endTurn(tx, turn, ending))
  },
}
