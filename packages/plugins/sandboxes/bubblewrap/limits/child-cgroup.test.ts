import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, readdirSync } from 'node:fs'
import { describe, expect, it, onTestFinished } from 'vitest'
import { missing } from '../../../../../e2e/support/programs'
import plugin from '../node'
import { bundledRig } from '../test-support/bundled-rig'
import { cgroupOf } from './cgroup-files'
import { KINDS } from './means'

const limits = { processes: 16, cpus: 1, memoryBytes: 256 * 2 ** 20 }
const support = await plugin.create({ spawn, runtime: process.execPath }).limits!()
const isTheMeans = support.every(({ holds, detail }) => holds && detail.includes('beneath'))

const madeBy = (pid: number) =>
  KINDS.flatMap((kind) => readdirSync(cgroupOf('self', kind).folder)).filter((name) =>
    name.startsWith(`paddock-${pid}-`),
  )

describe.skipIf(missing('bwrap', 'perl') || !isTheMeans)("cgroups beneath the node's own", () => {
  const rig = bundledRig()

  it('are made only for limits, and removed when the sandbox ends or fails to start', async () => {
    const own = readFileSync('/proc/self/cgroup', 'utf8')
    await rig.start('read')
    expect(madeBy(process.pid)).toEqual([])
    const running = await rig.start('read', { limits })
    expect(madeBy(process.pid)).toHaveLength(3)
    await running.kill()
    await expect(rig.run('true', { limits, workdir: '/absent' })).rejects.toThrow('did not start')
    expect(madeBy(process.pid)).toEqual([])
    expect(readFileSync('/proc/self/cgroup', 'utf8')).toBe(own)
  })

  it("are swept after a node got kill -9, while a living node's stay", async () => {
    const script = `
      import { spawn } from 'node:child_process'
      const { default: plugin } = await import(${JSON.stringify(rig.pluginFile())})
      await plugin.create({ spawn, runtime: process.execPath }).start({
        workdir: '/', mounts: [], masks: [], doors: {}, limits: ${JSON.stringify(limits)},
        program: () => ({ command: ['/bin/sh', '-c', 'read line'], env: {} }),
      })
      console.log('started')`
    const node = spawn(process.execPath, ['--input-type=module', '-e', script])
    onTestFinished(() => void node.kill('SIGKILL'))
    await once(node.stdout, 'data')
    const afterSweep = async () => {
      await (
        await rig.sandbox()
      ).limits!()
      return madeBy(node.pid!)
    }
    expect(await afterSweep()).toHaveLength(3)
    node.kill('SIGKILL')
    await expect.poll(afterSweep, { timeout: 20_000 }).toEqual([])
  })

  it('keep their limits out of reach of a sandbox that mounts its own cgroup', async () => {
    const mount = cgroupOf('self', 'processes').version === 1 ? '-t cgroup -o pids' : '-t cgroup2'
    const { stdout } = await rig.run(
      `unshare -UrmC sh -c 'mount ${mount} none /var/tmp && mkdir /var/tmp/made && echo mounted; echo max > /var/tmp/pids.max'
       perl -e 'for (1..32) { $pid = fork // last; $pid or sleep 600; $forks++ } print $forks < 16 ? "held" : "lifted"'`,
      { limits },
    )
    expect(stdout).toBe('mounted\nheld')
    expect(madeBy(process.pid)).toEqual([])
  })
})
