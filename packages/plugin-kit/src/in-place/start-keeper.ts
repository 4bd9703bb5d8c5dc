import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { Server, type Socket } from 'node:net'
import { PassThrough } from 'node:stream'
import { text } from 'node:stream/consumers'
import { type Problem, ProblemError } from '@paddock/contracts/errors'
import type { SandboxHost, SandboxProcess } from '../sandbox'
import { systemPath } from './ask-program'
import { exitCodeOf } from './exit-code'
import type { FromKeeper, Order, ToKeeper } from './keeper-protocol'
import { partsOf } from './private-folder'
import { startFailed } from './problems'
import { type ProcessRow, findByVariable } from './process-table'
import { trackProcesses } from './track-processes'

const START_TIMEOUT_MS = 30_000

export interface Kept extends Pick<SandboxProcess, 'stdin' | 'stdout' | 'stderr' | 'exited' | 'kill'> {
  /** The processes that were there before the program began. */
  own: ProcessRow[]
  list: () => Promise<ProcessRow[]>
  /** Lets the program begin. */
  go: () => void
}

/** The node's end of a keeper. Resolves when the sandbox stands, with the program about to begin. */
export async function startKeeper(
  host: SandboxHost,
  script: string,
  order: Order,
  onDoor: (port: number, server: Server) => void,
): Promise<Kept> {
  const keeper = host.spawn(host.runtime, [script], {
    env: { PATH: systemPath() },
    cwd: partsOf(order.folder).empty,
    stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
    // Ctrl-C in the node's terminal is for the node, which then ends its sandboxes in order.
    detached: true,
  })
  const pipeAt = (fd: number): Socket => (keeper.stdio[fd] as Socket).on('error', () => undefined)
  const tell = (message: ToKeeper): void => void keeper.send(message, () => undefined)
  await once(keeper, 'spawn')
  // Node discards the unread output of a child that has ended, which a quick program may have by now.
  const [stdout, stderr] = [pipeAt(1).pipe(new PassThrough()), pipeAt(2).pipe(new PassThrough())]

  let own: ProcessRow[] = []
  let refusal: Problem | undefined
  let lastId = 0
  const asked = new Map<number, (processes: ProcessRow[]) => void>()

  const exited = exitCodeOf(keeper).then(async (code) => {
    for (const answer of asked.values()) answer([])
    if (!existsSync(order.folder)) return code
    // The folder goes last, so this keeper was killed, or crashed, before it had ended everything.
    const findOrphans = (): Promise<number[]> =>
      findByVariable(host.spawn, 'TMPDIR', partsOf(order.folder).temp)
    await trackProcesses(host.spawn, own, findOrphans)
      .end()
      .catch(() => undefined)
    return code
  })

  async function kill(): Promise<void> {
    if (keeper.connected) keeper.disconnect()
    await exited
  }

  async function list(): Promise<ProcessRow[]> {
    if (!keeper.connected || keeper.exitCode !== null || keeper.signalCode !== null) return []
    const id = ++lastId
    tell({ type: 'list', id })
    return new Promise<ProcessRow[]>((resolve) => asked.set(id, resolve)).finally(() => asked.delete(id))
  }

  const timeout = setTimeout(() => {
    refusal = startFailed(`No answer in ${START_TIMEOUT_MS / 1000} s.`)
    void kill()
  }, START_TIMEOUT_MS)
  const ready = await new Promise<boolean>((resolve) => {
    keeper.once('disconnect', () => resolve(false))
    keeper.on('message', (message: FromKeeper, server) => {
      if (message.type === 'door' && server instanceof Server) onDoor(message.port, server)
      if (message.type === 'listed') asked.get(message.id)?.(message.processes)
      if (message.type === 'refused') refusal = message.problem
      if (message.type !== 'ready') return
      own = message.own
      resolve(true)
    })
    tell({ type: 'start', order })
  })
  clearTimeout(timeout)
  if (ready)
    return { stdin: pipeAt(0), stdout, stderr, exited, kill, own, list, go: () => tell({ type: 'go' }) }

  await kill()
  throw new ProblemError(refusal ?? startFailed(await text(stderr)))
}
