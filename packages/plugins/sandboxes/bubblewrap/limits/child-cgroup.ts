import { randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import { access, constants, mkdir, readdir, rmdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { systemCodeOf } from '@paddock/contracts/errors'
import { startTimeOf } from '../processes'
import { CONTROLLERS, cgroupOf, limitFile, readMemoryKills } from './cgroup-files'
import { type Amounts, type Hold, KINDS, type Kind, type Means, PROBE_AMOUNTS, listAmounts } from './means'

/** The pid and start time of the node that made it, which together name one process for good. */
const NAME = /^paddock-(\d+)-(\d+)-[\da-f]{8}$/
/** A sandbox can mount the cgroup that it is in, and owns its files. So the limits lie one level above it. */
const INNER = 'sandbox'
const REMOVE_TRIES = 8

const set = (folder: string, name: string, value: string): Promise<void> =>
  writeFile(join(folder, name), value, { flag: 'r+' })

/** The kernel refuses to remove a cgroup that has a process in it. */
async function removeCgroup(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await removeCgroup(join(folder, entry.name))
  }
  await rmdir(folder)
}

/** Processes that have ended take a moment to leave. What stays even so is swept by the next node. */
async function removeWhenEmpty(folder: string): Promise<void> {
  for (let tries = 0; tries < REMOVE_TRIES && existsSync(folder); tries += 1) {
    await removeCgroup(folder).catch(() => delay(2 ** tries))
  }
}

async function sweepLeftovers(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const [, pid, startTime] = NAME.exec(name) ?? []
    if (pid && startTimeOf(Number(pid)) !== startTime)
      await removeCgroup(join(parent, name)).catch(() => undefined)
  }
}

async function setLimit(folder: string, version: 1 | 2, kind: Kind, amount: number): Promise<void> {
  const [name, value] = limitFile(kind, amount, version)
  if (!existsSync(join(folder, name))) {
    throw new Error(`the node's cgroup does not pass the ${CONTROLLERS[kind]} controller on`)
  }
  // Before Linux 5.11, a v1 memory limit leaves out the cgroups below unless it is told otherwise.
  if (kind === 'memory' && version === 1) await set(folder, 'memory.use_hierarchy', '1')
  await set(folder, name, value).catch((error: unknown) => {
    // v1 refuses more CPU than the node itself may use, and that tighter limit binds the sandbox too.
    if (name !== 'cpu.cfs_quota_us' || systemCodeOf(error) !== 'EINVAL') throw error
  })
  if (kind !== 'memory') return
  const [swapFile, noSwap] = version === 1 ? ['memory.memsw.limit_in_bytes', value] : ['memory.swap.max', '0']
  if (existsSync(join(folder, swapFile))) await set(folder, swapFile, noSwap)
}

function hold(amounts: Amounts): Hold {
  const name = `paddock-${process.pid}-${startTimeOf(process.pid)}-${randomBytes(4).toString('hex')}`
  const made = new Set<string>()
  let killsFile: string | undefined
  return {
    async beforeSandbox(bwrapPid) {
      for (const [kind, amount] of listAmounts(amounts)) {
        const own = cgroupOf('self', kind)
        const folder = join(own.folder, name)
        if (!made.has(folder)) await mkdir(folder)
        made.add(folder)
        await setLimit(folder, own.version, kind, amount)
        if (kind !== 'memory') continue
        killsFile = join(folder, own.version === 1 ? `${INNER}/memory.oom_control` : 'memory.events')
      }
      for (const folder of made) {
        await mkdir(join(folder, INNER))
        await set(join(folder, INNER), 'cgroup.procs', String(bwrapPid))
      }
    },
    memoryKills: () => (killsFile === undefined ? undefined : readMemoryKills(killsFile)),
    async release() {
      await Promise.all([...made].map(removeWhenEmpty))
    },
  }
}

/** Cgroups beneath the node's own, which is itself never changed or left. */
export const childCgroup: Means = {
  title: "a cgroup beneath the node's own",
  kinds: KINDS,
  hold,
  async probe(kind, start) {
    const { folder } = cgroupOf('self', kind)
    await access(folder, constants.W_OK).catch(() => {
      throw new Error(`the node may not write to ${folder}`)
    })
    await sweepLeftovers(folder)
    const sandbox = await start('read line', hold({ [kind]: PROBE_AMOUNTS[kind] }))
    await sandbox.kill()
  },
}
