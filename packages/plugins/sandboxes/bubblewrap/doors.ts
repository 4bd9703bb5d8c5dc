import type { ChildProcess } from 'node:child_process'
import { Server } from 'node:net'
import { PaddockError } from '@paddock/contracts/errors'
import type { Door } from '@paddock/plugin-kit/sandbox'

/** Above the ephemeral range of a new network namespace (32768 to 60999), and no common tool's default. */
const FIRST_DEFAULT_PORT = 61_801
/** Keeps one sandbox from using up the node's descriptors. */
const MAX_CONNECTIONS_PER_DOOR = 1024

/** The namespace is new, so every port in it is free and can be chosen before it exists. */
export function choosePorts<Name extends string>(doors: Record<Name, Door>): Record<Name, number> {
  const entries = Object.entries<Door>(doors)
  const asked = entries.flatMap(([, door]) => door.port ?? [])
  const twice = asked.find((port, index) => asked.indexOf(port) !== index)
  if (twice) throw new PaddockError('invalid', `Two doors ask for port ${twice}. Give each its own.`)

  let next = FIRST_DEFAULT_PORT
  const nextFree = (): number => {
    while (asked.includes(next)) next += 1
    return next++
  }
  const ports = entries.map(([name, door]) => [name, door.port ?? nextFree()] as const)
  return Object.fromEntries(ports) as Record<Name, number>
}

/** Serves the listening sockets that the door opener sends, until bubblewrap ends. Resolves once all came. */
export function receiveDoors(bwrap: ChildProcess, doors: Map<number, Door>): Promise<void> {
  const awaited = new Map(doors)
  const servers: Server[] = []
  bwrap.once('exit', () => servers.forEach((server) => server.close()))

  return new Promise((resolve) => {
    const finishIfComplete = (): void => {
      if (awaited.size > 0) return
      if (bwrap.connected) bwrap.disconnect()
      resolve()
    }
    bwrap.on('message', (port, server) => {
      if (!(server instanceof Server)) return
      const door = awaited.get(Number(port))
      if (!door || bwrap.exitCode !== null || bwrap.signalCode !== null) return void server.close()
      awaited.delete(Number(port))
      servers.push(server)
      server.maxConnections = MAX_CONNECTIONS_PER_DOOR
      // A failed accept, or a program that dies mid-connection, must not end the node.
      server.on('error', () => undefined)
      server.on('connection', (socket) => {
        socket.on('error', () => socket.destroy())
        door.accept(socket.setNoDelay())
      })
      finishIfComplete()
    })
    finishIfComplete()
  })
}
