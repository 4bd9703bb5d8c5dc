import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { type Problem, ProblemError } from '@paddock/contracts/errors'
import type { Sandbox, SandboxHost, SandboxProcess, SandboxRequest } from '../sandbox'
import { admitOwn } from './admit-own'
import { askProgram } from './ask-program'
import { type Doors, openDoors } from './doors'
import { planPaths } from './plan-paths'
import { makePrivateFolder, partsOf, removePrivateFolder } from './private-folder'
import { problemOf, startFailed } from './problems'
import { locator, relocate } from './relocate'
import { type Kept, startKeeper } from './start-keeper'

interface BackEnd {
  /** Begins a sentence. */
  title: string
  /** The name of its script in the plugin's programs/ folder, which calls `keep`. */
  keeper: string
  loopback: Sandbox['sharedLoopback']
}

const LIMITS = ['processes', 'cpus', 'memory']

function findKeeper({ bundles = '' }: SandboxHost, { keeper }: BackEnd): string {
  const script = join(bundles, 'harness/programs', `${keeper}.cjs`)
  if (bundles && existsSync(script)) return script
  throw new ProblemError({
    code: 'sandbox_missing',
    cause: `${script} is missing from this install of Paddock.`,
    cure: 'Install or build Paddock again.',
  })
}

function watchOthers({ own, list }: Kept): Pick<SandboxProcess, 'otherProcesses' | 'markOwn'> {
  let ownKeys = new Set(own.map(({ key }) => key))
  return {
    otherProcesses: async () => (await list()).filter(({ key }) => !ownKeys.has(key)).map(({ name }) => name),
    markOwn: async () => void (ownKeys = new Set((await list()).map(({ key }) => key))),
  }
}

async function startInPlace<DoorName extends string>(
  host: SandboxHost,
  backEnd: BackEnd,
  request: SandboxRequest<DoorName>,
): Promise<SandboxProcess> {
  if (request.commands) {
    throw new ProblemError({
      code: 'sandbox_commands',
      cause: `${backEnd.title} cannot hold an agent to a list of commands.`,
      cure: 'Take [commands] allow out of the spec, or use bubblewrap, on a Linux node.',
    })
  }
  const script = findKeeper(host, backEnd)
  // Refuses now if it is missing. Later, every door would only seem shut.
  if (backEnd.loopback) await askProgram(host.spawn, 'lsof', ['-v'])

  const folder = await makePrivateFolder()
  let doors: Doors<DoorName> | undefined
  let kept: Kept | undefined
  const listPids = async (): Promise<number[]> => ((await kept?.list()) ?? []).map(({ pid }) => pid)
  const cleanUp = (): Promise<void> => {
    doors?.close()
    return removePrivateFolder(folder)
  }
  try {
    doors = await openDoors(request.doors, backEnd.loopback && admitOwn(host.spawn, listPids))
    const program = request.program(doors.ports)
    const { rules, moves } = planPaths({ ...program, mounts: request.mounts, masks: request.masks }, folder)
    const { command, env } = relocate(program, moves, folder)
    const locate = locator(moves)
    const tempFolder = partsOf(folder).temp
    const order = {
      folder,
      rules,
      ports: Object.values<number>(doors.ports),
      workdir: locate(request.workdir),
      command,
      env: { ...env, TMPDIR: tempFolder },
    }
    kept = await startKeeper(host, script, order, doors.receive)
    const { stdin, stdout, stderr, kill: end } = kept
    const exited = kept.exited.finally(cleanUp)
    const kill = async (): Promise<void> => {
      await Promise.all([end(), exited])
    }
    kept.go()
    return { stdin, stdout, stderr, exited, kill, locate, tempFolder, ...watchOthers(kept) }
  } catch (error) {
    await cleanUp()
    throw error
  }
}

/** A back end with no mounts: the program finds everything at its real path, and a keeper watches over it. */
export function createInPlace(host: SandboxHost, backEnd: BackEnd): Sandbox {
  const start: Sandbox['start'] = (request) => startInPlace(host, backEnd, request)

  /** Goes out through a door, so that it fails on a machine where doors would not work. */
  async function check(): Promise<Problem | null> {
    const knock = "net.connect(process.argv[1], '127.0.0.1').pipe(process.stdout)"
    try {
      const probe = await start({
        workdir: '/',
        mounts: [],
        masks: [],
        doors: { probe: { accept: (socket) => socket.end('open') } },
        program: (ports) => ({ command: [host.runtime, '-e', knock, String(ports.probe)], env: {} }),
      })
      const [stdout, stderr] = await Promise.all([text(probe.stdout), text(probe.stderr), probe.exited])
      return stdout === 'open' ? null : startFailed(stderr || 'a program in it could not use its door.')
    } catch (error) {
      return problemOf(error)
    }
  }

  const detail = `${backEnd.title} has no such limit. Use bubblewrap, on a Linux node.`
  return {
    check,
    start,
    limits: async () => LIMITS.map((name) => ({ name, holds: false, detail })),
    sharedLoopback: backEnd.loopback,
  }
}
