import type { SandboxProcess, SandboxRequest } from '@paddock/plugin-kit/sandbox'

export type Kind = 'processes' | 'cpus' | 'memory'
export const KINDS: Kind[] = ['processes', 'cpus', 'memory']

/** In processes, CPUs and bytes. */
export type Amounts = Partial<Record<Kind, number>>

export function amountsOf({ processes, cpus, memoryBytes }: SandboxRequest['limits'] = {}): Amounts {
  return { processes, cpus, memory: memoryBytes }
}

export function listAmounts(amounts: Amounts): [Kind, number][] {
  return KINDS.flatMap((kind): [Kind, number][] => {
    const amount = amounts[kind]
    return amount === undefined ? [] : [[kind, amount]]
  })
}

/** One sandbox's limits, by one means. A step that throws keeps the program from starting. */
export interface Hold {
  /** A command that bubblewrap's own is appended to, and that becomes bubblewrap. */
  launcher?: { command: string[]; env: NodeJS.Dict<string> }
  /** Called while bubblewrap still waits for its arguments, and so has no child. */
  beforeSandbox?: (bwrapPid: number) => Promise<void>
  /** Called when the sandbox is built, and its program about to start. */
  beforeProgram?: (initPid: number) => Promise<void>
  /** How many processes the kernel has killed for memory. Undefined once that can no longer be read. */
  memoryKills?: () => number | undefined
  /** Called once nothing in the sandbox runs. Never throws. */
  release?: () => Promise<void>
}

/** Starts a shell script in an empty sandbox. */
export type StartProbe = (script: string, hold: Hold) => Promise<SandboxProcess>

/** One way to limit sandboxes. */
export interface Means {
  title: string
  kinds: Kind[]
  /** Tries it on a real sandbox. Throws the reason, as a clause, when it does not hold. */
  probe: (kind: Kind, start: StartProbe) => Promise<void>
  hold: (amounts: Amounts) => Hold
}

/** Any will do that a shell can start under. */
export const PROBE_AMOUNTS: Record<Kind, number> = { processes: 64, cpus: 0.5, memory: 128 * 2 ** 20 }
