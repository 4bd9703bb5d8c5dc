import { PaddockError } from '@paddock/contracts/errors'
import { type Hello, PROTOCOL_VERSION, type Welcome } from '@paddock/contracts/protocol/handshake'
import { signalNode } from '@/features/nodes/server'
import { toJson } from '@/platform/db/json'
import type { Link } from './link'
import { announcePresence } from './presence'

/** Makes this link the node's newest, and tells the node what the server has of its history. */
export async function greetNode(link: Link, hello: Hello): Promise<Welcome> {
  if (hello.protocol > PROTOCOL_VERSION) {
    throw new PaddockError(
      'conflict',
      `This node (${hello.version}) is newer than its server. Upgrade the server.`,
    )
  }
  const { actor, incarnation } = link.scope
  return link.scope.transact(async (tx) => {
    const { epoch, streams } = await tx.db.node.update({
      where: { id: actor.id },
      data: { epoch: { increment: 1 }, online: true, lastSeenAt: new Date(), hello: toJson(hello) },
      select: { epoch: true, streams: true },
    })
    link.epoch = epoch
    link.instance = hello.instance
    signalNode(tx, actor.id, { epoch, instance: hello.instance })
    announcePresence(tx)
    const watermarks = Object.fromEntries(streams.map(({ stream, watermark }) => [stream, watermark]))
    return { protocol: PROTOCOL_VERSION, capabilities: [], epoch, incarnation, watermarks }
  })
}
