import type { ChildProcess, SpawnOptions } from 'node:child_process'
import type { Socket } from 'node:net'
import type { Readable, Writable } from 'node:stream'
import type { Problem } from '@paddock/contracts/errors'
import type { Manifest, PluginEntry } from './define-plugin'

/** A file or folder of the machine that the sandbox sees. */
export interface Mount {
  source: string
  /** Where it appears. Default: at its own path. */
  target?: string
  access: 'read' | 'write'
}

/** A loopback port inside the sandbox whose connections are served from outside it. */
export interface Door {
  /** Default: the back end picks one. */
  port?: number
  accept: (socket: Socket) => void
}

export interface Program {
  command: string[]
  /** The whole environment. Nothing is inherited. */
  env: Record<string, string>
  /** What the program itself is made of. Mounted read-only. */
  files?: string[]
}

export interface SandboxRequest<DoorName extends string = string> {
  workdir: string
  /** On top of the system's programs. A deeper target lies over a shallower one, whatever the order here. */
  mounts: Mount[]
  /** Folders that stay hidden even inside a mount, except for mounts that lie deeper still. */
  masks: string[]
  doors: Record<DoorName, Door>
  program: (ports: Record<DoorName, number>) => Program
}

export interface SandboxProcess {
  stdin: Writable
  stdout: Readable
  stderr: Readable
  /** The program's exit code, or 128 plus a signal's number. Settles once nothing in the sandbox runs. */
  exited: Promise<number>
  /** The names of the live processes inside, other than the program and the back end's own. */
  otherProcesses: () => Promise<string[]>
  /** Ends everything inside, however it detached itself, and waits for that. */
  kill: () => Promise<void>
}

export interface Sandbox {
  /** Really starts one. Null when that works. */
  check: () => Promise<Problem | null>
  /** Resolves when the doors are open. A sandbox never outlives the process that started it. */
  start: <DoorName extends string>(request: SandboxRequest<DoorName>) => Promise<SandboxProcess>
}

export interface SandboxHost {
  /** `env` is the child's whole environment. */
  spawn: (
    command: string,
    args: string[],
    options: Omit<SpawnOptions, 'env'> & { env: NodeJS.Dict<string> },
  ) => ChildProcess
  /** The Node.js binary that runs the node. */
  runtime: string
}

export interface SandboxManifest extends Manifest {
  platforms: NodeJS.Platform[]
}

export type SandboxEntry = PluginEntry<SandboxManifest, SandboxHost, Sandbox>
