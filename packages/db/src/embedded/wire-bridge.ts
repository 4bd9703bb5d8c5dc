import { type Server, type Socket, createServer } from 'node:net'
import type { PGlite } from '@electric-sql/pglite'
import { shareStatements } from './shared-statements'
import { clientMessages, serverMessages, typeOf } from './wire-messages'

const ENCRYPTION_REQUESTS = new Set([80_877_103, 80_877_104])
const CANCEL_REQUEST = 80_877_102
/** Query, Sync and Flush: the messages after which a client waits for an answer. */
const AWAITS_ANSWER = new Set(['Q', 'S', 'H'])
/** A plan that was made for a small table must not outlive the table's growth. */
const REPLAN_MS = 60_000
const SYNC = Buffer.from([0x53, 0, 0, 0, 4])

interface Shared {
  db: PGlite
  /** Gives what the server answers to one message. Needs the session. */
  exec: (message: Buffer) => Promise<Buffer>
  /** Waits for the one session, and returns the function that gives it back. */
  acquire: () => Promise<() => void>
  listeners: Set<Socket>
}

/**
 * Serves PGlite's single session to many Postgres clients. A client keeps the session until it is idle
 * again, so transactions never interleave, and notifications reach the clients that listen rather than
 * the one that happens to hold the session.
 */
export function createWireBridge(db: PGlite): Server {
  let last = Promise.resolve()
  const acquire = (): Promise<() => void> =>
    new Promise((grant) => {
      last = last.then(() => new Promise((release) => grant(release)))
    })
  const exec = shareStatements(async (message) => {
    const output: Buffer[] = []
    await db.execProtocolRawStream(message, { onRawData: (data) => output.push(Buffer.from(data)) })
    return Buffer.concat(output)
  })
  const replan = async (release: () => void): Promise<unknown> => db.exec('DISCARD PLANS').finally(release)
  const replanning = setInterval(
    () =>
      void acquire()
        .then(replan)
        .catch(() => {}),
    REPLAN_MS,
  ).unref()
  const shared: Shared = { db, exec, acquire, listeners: new Set() }
  return createServer((socket) => void serveClient(shared, socket)).on('close', () =>
    clearInterval(replanning),
  )
}

async function serveClient({ db, exec, acquire, listeners }: Shared, socket: Socket): Promise<void> {
  const session: { started: boolean; release?: () => void } = { started: false }

  async function exchange(messages: Buffer[]): Promise<void> {
    session.release ??= await acquire()
    const output: Buffer[] = []
    for (const message of messages) output.push(await exec(message))
    let idle = false
    const reply: Buffer[] = []
    for (const message of serverMessages(Buffer.concat(output))) {
      const type = typeOf(message)
      if (type === 'A') for (const listener of listeners) listener.write(message)
      else reply.push(message)
      if (type === 'C' && message.toString('latin1', 5, 11) === 'LISTEN') listeners.add(socket)
      if (type === 'Z') idle = message.toString('latin1', 5) === 'I'
    }
    socket.write(Buffer.concat(reply))
    if (idle) {
      session.release()
      delete session.release
    }
  }

  // A broken socket also ends the loop below, which is where it is dealt with.
  socket.on('error', () => {})
  try {
    const batch: Buffer[] = []
    for await (const message of clientMessages(socket, () => session.started)) {
      if (session.started) {
        if (typeOf(message) === 'X') return
        batch.push(message)
        if (AWAITS_ANSWER.has(typeOf(message))) await exchange(batch.splice(0))
      } else if (ENCRYPTION_REQUESTS.has(message.readInt32BE(4))) {
        socket.write('N')
      } else if (message.readInt32BE(4) === CANCEL_REQUEST) {
        return
      } else {
        session.started = true
        await exchange([message])
      }
    }
  } catch {
    // The client learns of it from the closed socket.
  } finally {
    listeners.delete(socket)
    socket.destroy()
    if (session.release) {
      // The client left inside a transaction, which the next one must not inherit.
      await db.execProtocolRaw(SYNC)
      await db.exec('ROLLBACK')
      session.release()
    }
  }
}
