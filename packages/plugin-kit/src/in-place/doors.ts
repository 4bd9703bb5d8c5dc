import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { type Server, type Socket, createServer } from 'node:net'
import { PaddockError, ProblemError, messageOf, systemCodeOf } from '@paddock/contracts/errors'
import type { Door } from '../sandbox'

/** Above Linux's ephemeral range, and no common tool's default. */
const PORTS = { first: 61_801, last: 65_535 }
const ATTEMPTS = 50
/** Keeps one sandbox from using up the node's descriptors. */
const MAX_CONNECTIONS_PER_DOOR = 1024

export interface Doors<Name extends string> {
  ports: Record<Name, number>
  /** Serves a socket that listens inside the sandbox's own network. */
  receive: (port: number, server: Server) => void
  close: () => void
}

type Admit = (socket: Socket) => Promise<boolean>

function serve(server: Server, door: Door, admit: Admit): void {
  server.maxConnections = MAX_CONNECTIONS_PER_DOOR
  // A failed accept, or a program that dies mid-connection, must not end the node.
  server.on('error', () => undefined)
  server.on('connection', (socket) => {
    socket.on('error', () => socket.destroy())
    void admit(socket).then((admitted) =>
      admitted && !socket.destroyed ? door.accept(socket.setNoDelay()) : socket.destroy(),
    )
  })
}

async function listen(port: number, host: string): Promise<Server> {
  const server = createServer().listen(port, host)
  await once(server, 'listening')
  return server
}

/** Seatbelt opens a port on both loopback addresses or on neither, so no other server may have the second. */
async function holdPort(port: number): Promise<[Server, ...Server[]]> {
  const first = await listen(port, '127.0.0.1')
  try {
    return [first, (await listen(port, '::1')).on('connection', (socket) => socket.destroy())]
  } catch (error) {
    if (['EADDRNOTAVAIL', 'EAFNOSUPPORT'].includes(systemCodeOf(error) ?? '')) return [first]
    first.close()
    throw error
  }
}

/** With `admit`, the doors listen on the machine's loopback from now on. Without, they wait for `receive`. */
export async function openDoors<Name extends string>(
  doors: Record<Name, Door>,
  admit: Admit | undefined,
): Promise<Doors<Name>> {
  const asked = Object.values<Door>(doors).flatMap((door) => door.port ?? [])
  const twice = asked.find((port, index) => asked.indexOf(port) !== index)
  if (twice) throw new PaddockError('invalid', `Two doors ask for port ${twice}. Give each its own.`)

  const byPort = new Map<number, Door>()
  const servers: Server[] = []
  const close = (): void => servers.forEach((server) => server.close())

  function pickPort(): number {
    const port = randomInt(PORTS.first, PORTS.last + 1)
    return asked.includes(port) || byPort.has(port) ? pickPort() : port
  }

  async function open(door: Door, attempt: number): Promise<number> {
    const port = door.port ?? pickPort()
    if (!admit) return port
    try {
      const held = await holdPort(port)
      servers.push(...held)
      serve(held[0], door, admit)
      return port
    } catch (error) {
      if (door.port === undefined && attempt < ATTEMPTS) return open(door, attempt + 1)
      close()
      throw new ProblemError({
        code: 'sandbox_port',
        cause: `This back end shares the machine's ports, and cannot have port ${port}: ${messageOf(error)}.`,
        cure: 'Stop what listens there, or use bubblewrap, on a Linux node.',
      })
    }
  }

  const ports = {} as Record<Name, number>
  for (const [name, door] of Object.entries(doors) as [Name, Door][]) {
    ports[name] = await open(door, 1)
    byPort.set(ports[name], door)
  }

  function receive(port: number, server: Server): void {
    const door = byPort.get(port)
    servers.push(server)
    if (door) serve(server, door, async () => true)
  }

  return { ports, receive, close }
}
