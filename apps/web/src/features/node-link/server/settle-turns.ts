import type { Turn } from '@paddock/db/client'
import { commandId, sendCommand } from '@/features/nodes/server'
import { OPEN_STATES } from '@/features/threads/server'
import { endTurn } from '@/features/turns/server'
import type { Link } from './link'

/**
 * Brings the two sides' open turns into line, after the node has sent all its events and before it gets
 * any command. They differ only when one side lost its memory, or gave up on the other.
 */
export async function settleTurns({ scope }: Link, openOnNode: string[]): Promise<void> {
  const nodeId = scope.actor.id
  await scope.transact(async (tx) => {
    const open = await tx.db.turn.findMany({ where: { nodeId, state: { in: OPEN_STATES } } })
    const unconfirmed = await tx.db.command.findMany({ where: { nodeId }, select: { id: true } })
    const waiting = new Set(unconfirmed.map(({ id }) => id))
    // One that has begun is not sent again, even if its start was never confirmed: it may have done anything.
    const isOnItsWay = ({ id, state }: Turn): boolean =>
      state === 'sent' && waiting.has(commandId('start_turn', id))

    for (const turn of open.filter((each) => !openOnNode.includes(each.id) && !isOnItsWay(each))) {
      await endTurn(tx, turn, {
        status: 'interrupted',
        reason: 'The node came back with no record of this turn.',
      })
    }
    for (const turnId of openOnNode.filter((id) => !open.some((turn) => turn.id === id))) {
      await sendCommand(tx, nodeId, { type: 'stop_turn', turnId })
    }
  })
}
