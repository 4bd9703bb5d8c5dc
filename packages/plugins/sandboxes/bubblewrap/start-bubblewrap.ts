import type { ChildProcess, StdioOptions } from 'node:child_process'
import { once } from 'node:events'
import type { Socket } from 'node:net'
import { constants } from 'node:os'
import { PassThrough } from 'node:stream'
import { text } from 'node:stream/consumers'
import { ProblemError, messageOf, systemCodeOf } from '@paddock/contracts/errors'
import type { SandboxHost, SandboxProcess, SandboxRequest } from '@paddock/plugin-kit/sandbox'
import { diagnose, notInstalled, startFailed } from './diagnose'
import { choosePorts, receiveDoors } from './doors'
import { layOut } from './lay-out'
import { endNamespace, listOtherProcesses } from './processes'
import { FD, START_SCRIPT, writeStartScript } from './start-script'
import { strayDescriptors } from './stray-descriptors'
import type { Layer } from './system-view'
import { readMachine } from './this-machine'
import { closeInputs, writeArguments } from './write-arguments'

const START_TIMEOUT_MS = 30_000

/** Node makes each "pipe" a socket. One that breaks means that bubblewrap ended, which `exit` reports. */
function pipeAt(bwrap: ChildProcess, fd: number): Socket {
  return (bwrap.stdio[fd] as Socket).on('error', () => undefined)
}

async function spawnBubblewrap(host: SandboxHost, layers: Layer[]): Promise<ChildProcess> {
  const { words, inputs } = writeArguments(layers, FD.firstInput)
  const passed = inputs.map((input) => (typeof input === 'number' ? input : 'pipe'))
  const stdio: StdioOptions = ['pipe', 'pipe', 'pipe', 'ipc', 'pipe', 'pipe', 'pipe', ...passed]
  // Node cannot close a stray, only put a pipe in its place. bubblewrap closes that once it has read it.
  const strays = strayDescriptors().filter((fd) => fd >= stdio.length)
  while (stdio.length <= Math.max(...strays)) stdio.push(strays.includes(stdio.length) ? 'pipe' : 'ignore')
  const argumentPipes = [FD.args, ...strays].flatMap((fd) => ['--args', String(fd)])

  let bwrap: ChildProcess
  try {
    bwrap = host.spawn('bwrap', [...argumentPipes, '/bin/sh', START_SCRIPT], {
      env: { PATH: process.env.PATH },
      stdio,
      // Ctrl-C in the node's terminal is for the node, which then ends its sandboxes in order.
      detached: true,
    })
    await once(bwrap, 'spawn')
  } catch (error) {
    const absent = systemCodeOf(error) === 'ENOENT'
    throw new ProblemError(absent ? notInstalled(readMachine()) : startFailed(messageOf(error)))
  } finally {
    closeInputs(inputs)
  }
  const send = (fd: number, content: string): void => void pipeAt(bwrap, fd).end(content).resume()
  send(FD.args, ['--info-fd', String(FD.info), ...words].map((word) => `${word}\0`).join(''))
  for (const fd of strays) send(fd, '')
  inputs.forEach((input, index) => typeof input === 'string' && send(FD.firstInput + index, input))
  return bwrap
}

/** The pid of the sandbox's init, as this machine counts. Undefined when bubblewrap ended before that. */
function readInitPid(bwrap: ChildProcess): Promise<number | undefined> {
  return new Promise((resolve) => {
    let info = ''
    const pipe = pipeAt(bwrap, FD.info).setEncoding('utf8')
    pipe.on('close', () => resolve(undefined))
    pipe.on('data', (chunk: string) => {
      const pid = /"child-pid": (\d+)\D/.exec((info += chunk))?.[1]
      if (pid) resolve(Number(pid))
    })
  })
}

function supervise(bwrap: ChildProcess): SandboxProcess {
  const initPid = readInitPid(bwrap)
  let running = true
  let own = new Map<string, string>()
  const listProcesses = async (): Promise<Map<string, string>> => {
    const pid = await initPid
    return running && pid ? listOtherProcesses(pid) : new Map()
  }
  const exited = new Promise<number>((resolve) => {
    bwrap.once('exit', (code, signal) => resolve(code ?? 128 + constants.signals[signal ?? 'SIGKILL']))
  }).then(async (code) => {
    running = false
    const pid = await initPid
    if (pid) await endNamespace(pid)
    return code
  })
  return {
    stdin: pipeAt(bwrap, 0),
    // Node discards the unread output of a child that has ended, which a quick program may have by now.
    stdout: pipeAt(bwrap, 1).pipe(new PassThrough()),
    stderr: pipeAt(bwrap, 2).pipe(new PassThrough()),
    exited,
    otherProcesses: async () =>
      [...(await listProcesses())].flatMap(([pid, name]) => (own.has(pid) ? [] : name)),
    markOwn: async () => void (own = await listProcesses()),
    kill: async () => {
      bwrap.kill('SIGKILL')
      await exited
    },
  }
}

export async function startBubblewrap<DoorName extends string>(
  host: SandboxHost,
  runtimeFiles: string[],
  request: SandboxRequest<DoorName>,
): Promise<SandboxProcess> {
  const { workdir, mounts, masks } = request
  const ports = choosePorts(request.doors)
  const doors = new Map((Object.keys(ports) as DoorName[]).map((name) => [ports[name], request.doors[name]]))
  const program = request.program(ports)
  const script = writeStartScript({ runtime: host.runtime, ports: [...doors.keys()], workdir, program })
  const files = [...runtimeFiles, ...(program.files ?? [])]
  const bwrap = await spawnBubblewrap(host, [
    ...layOut({ mounts, masks, files, home: program.env.HOME ?? '/' }),
    ...Object.entries({ ...program.texts, [START_SCRIPT]: script }).map(([target, content]): Layer => ({
      kind: 'file',
      target,
      content,
    })),
  ])

  const sandbox = supervise(bwrap)
  const doorsOpen = receiveDoors(bwrap, doors)
  const timeout = setTimeout(() => bwrap.kill('SIGKILL'), START_TIMEOUT_MS)
  const ready = await new Promise<boolean>((resolve) => {
    pipeAt(bwrap, FD.ready)
      .once('data', () => resolve(true))
      .once('close', () => resolve(false))
  })
  clearTimeout(timeout)
  if (ready) {
    await doorsOpen
    return sandbox
  }
  const timedOut = bwrap.killed
  await sandbox.kill()
  const stderr = await text(sandbox.stderr)
  throw new ProblemError(
    timedOut ? startFailed(`No answer in ${START_TIMEOUT_MS / 1000} s.`) : diagnose(stderr, readMachine()),
  )
}
