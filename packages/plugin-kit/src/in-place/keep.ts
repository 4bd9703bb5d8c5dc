import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { Server, type Socket } from 'node:net'
import { type Spawn, systemPath } from './ask-program'
import { closeStrayDescriptors } from './close-stray-descriptors'
import { exitCodeOf } from './exit-code'
import type { FromKeeper, Order, ToKeeper } from './keeper-protocol'
import { partsOf, removePrivateFolder } from './private-folder'
import { problemOf } from './problems'
import { type ProcessRow, findByVariable } from './process-table'
import { FD, type Means, RUN_START_SCRIPT, writeStartScript } from './start-script'
import { type Tracker, trackProcesses } from './track-processes'
import { questionWitness } from './witness'

export interface Confinement {
  means: Means
  /** The words that run `script` with /bin/sh, held to the order's rules. */
  wrap: (script: string, order: Order) => Promise<string[]>
}

/** A pipe that breaks means that the program ended, which `exit` reports. */
const pipeAt = (child: ChildProcess, fd: number): Socket =>
  (child.stdio[fd] as Socket).on('error', () => undefined)

function tell(message: FromKeeper, server?: Server): Promise<void> {
  return new Promise((resolve) => process.send?.(message, server, {}, () => resolve()))
}

/** Hands the door opener's sockets on to the node, which serves them. */
function forwardDoors(child: ChildProcess, ports: number[]): void {
  const awaited = new Set(ports)
  child.on('message', (port, server) => {
    if (!(server instanceof Server) || !awaited.delete(Number(port))) return
    void tell({ type: 'door', port: Number(port) }, server).then(() => server.close())
    if (awaited.size === 0 && child.connected) child.disconnect()
  })
}

/** How to find a process whose parent is gone. In a PID namespace there is none: its init adopts them. */
function orphanFinder(
  spawn: Spawn,
  child: ChildProcess,
  order: Order,
  means: Means,
): (table: ProcessRow[]) => Promise<number[]> {
  if (means === 'namespaces') return async () => []
  const byVariable = (): Promise<number[]> => findByVariable(spawn, 'TMPDIR', partsOf(order.folder).temp)
  if (means === 'nothing') return byVariable
  const ask = questionWitness(pipeAt(child, FD.witness))
  return async (table) => {
    // A witness that is there names itself at least.
    const inside = await ask(table.map(({ pid }) => pid))
    return inside.length > 0 ? inside : byVariable()
  }
}

function serveNode(child: ChildProcess, tracker: Tracker): void {
  process.on('message', (message: ToKeeper) => {
    if (message.type === 'go') pipeAt(child, FD.control).end('\n')
    if (message.type === 'list')
      void tracker.list().then((processes) => tell({ type: 'listed', id: message.id, processes }))
  })
}

async function runProgram(
  spawn: Spawn,
  { means, wrap }: Confinement,
  order: Order,
  stopped: Promise<unknown>,
): Promise<number> {
  const script = writeStartScript(order, means)
  const [command = '', ...args] = await wrap(RUN_START_SCRIPT, order)
  const opensDoors = means === 'namespaces' && order.ports.length > 0
  const child = spawn(command, args, {
    env: { PATH: systemPath() },
    cwd: '/',
    stdio: [0, 1, 2, opensDoors ? 'ipc' : 'ignore', 'pipe', 'pipe', means === 'seatbelt' ? 'pipe' : 'ignore'],
    detached: true,
  })
  const exited = exitCodeOf(child)
  await once(child, 'spawn')
  pipeAt(child, FD.script).end(script)
  if (opensDoors) forwardDoors(child, order.ports)

  const findOrphans = orphanFinder(spawn, child, order, means)
  const tracker = trackProcesses(spawn, [], async (table) => [
    ...table.filter(({ group }) => group === child.pid).map(({ pid }) => pid),
    ...(await findOrphans(table)),
  ])
  serveNode(child, tracker)

  const ready = new Promise((resolve) => pipeAt(child, FD.control).once('data', resolve))
  const running = ready.then(async () => {
    const own = await tracker.list()
    if (means === 'seatbelt' && (await findOrphans(own)).length === 0)
      throw new Error("it can signal processes outside it, so its own cannot be told from the machine's.")
    await tell({ type: 'ready', own })
    return exited
  })
  // Without its witness, a sandbox could hide processes. So it ends, as a namespace does with its init.
  const blinded = new Promise((resolve) => child.stdio.at(FD.witness)?.once('close', resolve))
  try {
    await Promise.race([running, exited, stopped, blinded])
  } finally {
    await tracker.end()
  }
  return exited
}

/**
 * A keeper's whole life. It stands outside the sandbox, between the node and one program, and ends all of
 * the program's processes when the program ends or the node does. It exits with the program's code.
 */
export function keep(spawn: Spawn, confinement: Confinement): void {
  if (process.platform === 'linux') closeStrayDescriptors()
  const stopped = Promise.race(
    ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP'].map((event) => once(process, event)),
  )

  async function serve(order: Order): Promise<void> {
    const code = await runProgram(spawn, confinement, order, stopped).catch(async (error: unknown) => {
      await tell({ type: 'refused', problem: problemOf(error) })
      return 1
    })
    await removePrivateFolder(order.folder)
    process.exit(code)
  }

  process.once('message', (message: ToKeeper) => {
    if (message.type === 'start') void serve(message.order)
  })
}
