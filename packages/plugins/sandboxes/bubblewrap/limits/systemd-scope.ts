import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { CONTROLLERS, type Cgroup, cgroupOf, limitFile, readMemoryKills } from './cgroup-files'
import { type Amounts, type Hold, KINDS, type Kind, type Means, PROBE_AMOUNTS, listAmounts } from './means'

const PROPERTIES: Record<Kind, (amount: number) => string[]> = {
  processes: (count) => [`TasksMax=${count}`],
  cpus: (cpus) => [`CPUQuota=${Math.round(cpus * 100)}%`],
  memory: (bytes) => [`MemoryMax=${bytes}`, 'MemorySwapMax=0'],
}

/** What systemd-run needs or adds, and the sandbox must not inherit. */
const SYSTEMD_VARIABLES = ['XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS', 'INVOCATION_ID']

export function scopeLauncher(amounts: Amounts, uid: number): NonNullable<Hold['launcher']> {
  // In a scope that is not delegated, systemd answers one process killed for memory by ending them all.
  const properties = ['Delegate=yes', ...listAmounts(amounts).flatMap(([kind, n]) => PROPERTIES[kind](n))]
  return {
    command: [
      ['systemd-run', uid === 0 ? '--system' : '--user', '--scope', '--quiet', '--collect'],
      ['--description=Paddock sandbox', ...properties.map((property) => `--property=${property}`)],
      ['--', 'env', ...SYSTEMD_VARIABLES.flatMap((name) => ['-u', name])],
    ].flat(),
    env: {
      XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR ?? `/run/user/${uid}`,
      DBUS_SESSION_BUS_ADDRESS: process.env.DBUS_SESSION_BUS_ADDRESS,
    },
  }
}

/** systemd accepts a limit that it cannot apply, so only the kernel's own file is believed. */
export function requireLimit({ folder, version, options }: Cgroup, kind: Kind, amount: number): void {
  // Without this option, a sandbox could mount its cgroup and lift its own limits.
  if (version !== 2 || !options.includes('nsdelegate')) throw new Error('it needs cgroup v2 with nsdelegate')
  const [name, value] = limitFile(kind, amount, version)
  const file = join(folder, name)
  if (existsSync(file) && readFileSync(file, 'utf8').trim() === value) return
  throw new Error(`systemd does not give this user the ${CONTROLLERS[kind]} controller`)
}

function hold(amounts: Amounts): Hold {
  let killsFile: string | undefined
  return {
    launcher: scopeLauncher(amounts, process.getuid?.() ?? 0),
    async beforeProgram(initPid) {
      if (amounts.memory !== undefined) killsFile = join(cgroupOf(initPid, 'memory').folder, 'memory.events')
    },
    memoryKills: () => (killsFile === undefined ? undefined : readMemoryKills(killsFile)),
  }
}

/** A transient scope, which systemd removes once it is empty. */
export const systemdScope: Means = {
  title: 'a systemd scope',
  kinds: KINDS,
  hold,
  async probe(kind, start) {
    if (!existsSync('/run/systemd/system')) throw new Error('systemd is not running')
    const amount = PROBE_AMOUNTS[kind]
    const sandbox = await start('read line', {
      ...hold({ [kind]: amount }),
      beforeProgram: async (initPid) => requireLimit(cgroupOf(initPid, kind), kind, amount),
    })
    await sandbox.kill()
  },
}
