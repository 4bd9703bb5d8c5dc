import { once } from 'node:events'
import type { Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '@paddock/contracts/errors'
import type { CommandBody } from '@paddock/contracts/protocol/commands'
import type { DesiredState, NodeReport } from '@paddock/contracts/protocol/desired-state'
import { HEARTBEAT_MS } from '@paddock/contracts/protocol/handshake'
import type { Load } from '@paddock/contracts/protocol/live'
import type { Outbox } from '../store/outbox'
import { type Connection, FinalError, connect } from './connect'
import type { Identity } from './identity'
import { describeMachine } from './machine'
import { keepSpareSockets } from './spare-sockets'
import type { Uplink } from './uplink'

export type LinkState = { state: 'online'; name: string } | { state: 'offline'; reason: string }

/** The rest of the node, as its link sees it. */
export interface LinkPeer {
  outbox: Outbox
  uplink: Uplink
  openTurns: () => string[]
  desire: (state: DesiredState) => void
  /** Returns once the command is safely taken, which lets the server forget it. */
  obey: (command: CommandBody) => void
  report: () => NodeReport | null
  load: () => Load
  serveCall: (socket: Socket) => void
  changed: (state: LinkState) => void
}

const FIRST_RETRY_MS = 200
const LONGEST_RETRY_MS = 5000
const SILENCE_MS = 3 * HEARTBEAT_MS

/** Holds a link to the server until `stop` aborts. Rejects only when the server has told this node to stay away. */
export async function keepLinked(identity: Identity, peer: LinkPeer, stop: AbortSignal): Promise<void> {
  let retryMs = FIRST_RETRY_MS
  while (!stop.aborted) {
    const connection = connect(identity)
    const hangUp = (): void => connection.close(stop.reason)
    stop.addEventListener('abort', hangUp)
    const since = Date.now()
    converse(identity, connection, peer).catch(connection.close)
    await once(connection.signal, 'abort')
    stop.removeEventListener('abort', hangUp)

    const cause: unknown = connection.signal.reason
    if (cause instanceof FinalError) throw cause
    if (stop.aborted) return
    peer.changed({ state: 'offline', reason: messageOf(cause) })
    retryMs = Date.now() - since > LONGEST_RETRY_MS ? FIRST_RETRY_MS : Math.min(retryMs * 2, LONGEST_RETRY_MS)
    // With jitter, so that a restarted server is not met by all its nodes at once.
    await sleep(retryMs * (0.5 + Math.random() / 2), undefined, { signal: stop }).catch(() => {})
  }
}

async function converse(identity: Identity, connection: Connection, peer: LinkPeer): Promise<void> {
  const { client, signal, close } = connection
  beat(connection, peer).catch(close)

  const { incarnation, watermarks } = await client.hello.mutate(describeMachine())
  peer.outbox.rewind(`${incarnation} ${identity.id}`, watermarks)
  keepSpareSockets(identity, peer.serveCall, signal)
  // Listed before the flush: a turn that is not in this list has its end among the events sent.
  const openTurns = peer.openTurns()
  await peer.uplink.flush(connection)

  client.listen.subscribe(
    { openTurns },
    {
      onError: close,
      onComplete: () => close(new Error('the server ended the link')),
      onData(message) {
        if (signal.aborted) return
        if (message.type === 'desired') return peer.desire(message.state)
        if (message.command.body.type === 'start_turn') peer.uplink.giveWay()
        peer.obey(message.command.body)
        peer.uplink.confirm(message.command.id)
      },
    },
  )
  await peer.uplink.pump(connection, {
    report: peer.report,
    reported: () => peer.changed({ state: 'online', name: identity.name }),
  })
}

async function beat({ client, signal, close }: Connection, peer: LinkPeer): Promise<never> {
  const silence = setTimeout(() => close(new Error('the server stopped answering')), SILENCE_MS)
  signal.addEventListener('abort', () => clearTimeout(silence))
  for (;;) {
    await client.heartbeat.mutate(peer.load())
    signal.throwIfAborted()
    silence.refresh()
    await sleep(HEARTBEAT_MS, undefined, { signal })
  }
}
