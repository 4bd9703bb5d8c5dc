import type { Command, CommandBody, Downlink } from '@paddock/contracts/protocol/commands'
import { type NodeSignal, commandId, nodeChannel } from '@/features/nodes/server'
import { openInbox } from '@/platform/bus/inbox'
import { fromJson } from '@/platform/db/json'
import type { Job } from '@/platform/jobs/job'
import { desiredAgents } from './desired-agents'
import { type Link, ifCurrent, superseded } from './link'

/** Sends the desired state whenever it changes, and each unconfirmed command once on this link. */
export async function* downlink(link: Link, signal: AbortSignal | undefined): AsyncGenerator<Downlink> {
  const { scope } = link
  const inbox = await openInbox<NodeSignal>(scope.bus, nodeChannel(scope.actor.id), { signal })
  let generation: number | undefined
  let sent = new Set<string>()
  do {
    // One statement, so that no command is newer than the generation which is read with it.
    const node = await scope.db.node.findUnique({
      where: ifCurrent(link),
      select: { generation: true, commands: { orderBy: { position: 'asc' } } },
    })
    if (!node) throw superseded()
    const unsent = node.commands.filter(({ position }) => !sent.has(String(position)))
    const commands = unsent.map(({ id, body }): Command => ({ id, body: fromJson<CommandBody>(body) }))
    // The first snapshot sets the node's waiting turns going, so it has to hear before that which were stopped.
    const starting = new Set(commands.map(({ id }) => id))
    const isUrgent = ({ body }: Command): boolean =>
      body.type === 'stop_turn' && !starting.has(commandId('start_turn', body.turnId))

    for (const command of commands.filter(isUrgent)) yield { type: 'command', command }
    if (node.generation !== generation) {
      generation = node.generation
      yield { type: 'desired', state: { generation, agents: await desiredAgents(scope) } }
    }
    for (const command of commands.filter((command) => !isUrgent(command))) yield { type: 'command', command }
    sent = new Set(node.commands.map(({ position }) => String(position)))
  } while (await inbox.next())
}

const NUDGE_MS = 5000

/** A wake-up can be lost. This repeats it for any connected node that has work waiting. */
export const nudgeNodeJob: Job = {
  name: 'nudge-node',
  everyMs: NUDGE_MS,
  async due({ db }) {
    const waiting = { commands: { some: { createdAt: { lt: new Date(Date.now() - NUDGE_MS) } } } }
    const behind = { NOT: { generation: { equals: db.node.fields.reachedGeneration } } }
    const nodes = await db.node.findMany({
      where: { online: true, OR: [waiting, behind] },
      select: { id: true },
    })
    return nodes.map(({ id }) => id)
  },
  run: async ({ bus }, id) => bus.publish(nodeChannel(id), 'work' satisfies NodeSignal),
}
