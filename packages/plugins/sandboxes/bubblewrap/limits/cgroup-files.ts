import { readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import type { Kind } from './means'

export interface Cgroup {
  folder: string
  version: 1 | 2
  /** The options that its file system is mounted with. */
  options: string[]
}

export const CONTROLLERS: Record<Kind, string> = { processes: 'pids', cpus: 'cpu', memory: 'memory' }

/** The kernel's default, and systemd's. */
const PERIOD_MICROSECONDS = 100_000

/** Reads /proc/PID/cgroup and /proc/self/mountinfo. A controller is in a v1 hierarchy, or else in v2. */
export function locateCgroup(kind: Kind, memberships: string, mounts: string): Cgroup | undefined {
  const controller = CONTROLLERS[kind]
  const lines = [...memberships.matchAll(/^\d+:([^:]*):(.*)$/gm)]
  const v1 = lines.find(([, controllers]) => controllers?.split(',').includes(controller))
  const path = (v1 ?? lines.find(([, controllers]) => controllers === ''))?.[2]
  if (path === undefined) return undefined

  for (const line of mounts.matchAll(/^\S+ \S+ \S+ (\S+) (\S+) .* - (cgroup2?) \S+ (\S+)$/gm)) {
    const [, root = '', mountPoint = '', type, optionList = ''] = line
    const options = optionList.split(',')
    const fits = v1 ? type === 'cgroup' && options.includes(controller) : type === 'cgroup2'
    // A container may have only its own part of the hierarchy mounted.
    const below = relative(root, path)
    if (fits && !below.startsWith('..'))
      return { folder: join(mountPoint, below), version: v1 ? 1 : 2, options }
  }
  return undefined
}

export function cgroupOf(pid: number | 'self', kind: Kind): Cgroup {
  const memberships = readFileSync(`/proc/${pid}/cgroup`, 'utf8')
  const cgroup = locateCgroup(kind, memberships, readFileSync('/proc/self/mountinfo', 'utf8'))
  if (!cgroup) throw new Error(`no cgroup has the ${CONTROLLERS[kind]} controller`)
  return cgroup
}

/** The file that sets a limit, and what it holds then. */
export function limitFile(kind: Kind, amount: number, version: 1 | 2): [name: string, value: string] {
  if (kind === 'processes') return ['pids.max', String(amount)]
  if (kind === 'memory') return [version === 1 ? 'memory.limit_in_bytes' : 'memory.max', String(amount)]
  const quota = Math.round(amount * PERIOD_MICROSECONDS)
  return version === 1 ? ['cpu.cfs_quota_us', String(quota)] : ['cpu.max', `${quota} ${PERIOD_MICROSECONDS}`]
}

export function readMemoryKills(file: string): number | undefined {
  try {
    return Number(/^oom_kill (\d+)$/m.exec(readFileSync(file, 'utf8'))?.[1] ?? 0)
  } catch {
    return undefined
  }
}
