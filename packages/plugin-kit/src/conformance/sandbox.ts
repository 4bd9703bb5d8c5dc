import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { describe, expect, it, onTestFinished } from 'vitest'
import type { Door } from '../sandbox'
import { describeSandboxFiles } from './sandbox-files'
import { describeSandboxProcesses } from './sandbox-processes'
import type { SandboxRig } from './sandbox-rig'

const saying = (words: string, port?: number): Door => ({ port, accept: (socket) => socket.end(words) })

/** What every sandbox back end on Linux must do. Call it inside a `describe`. */
export function describeSandbox(rig: SandboxRig): void {
  const { run } = rig

  it('passes its own check', async () => {
    expect(await (await rig.sandbox()).check()).toBeNull()
  })

  it('refuses to start, with the cause, when the working folder is not there', async () => {
    await expect(run('true', { workdir: '/no/such/folder' })).rejects.toThrow('/no/such/folder')
  })

  describeSandboxFiles(rig)
  describeSandboxProcesses(rig)

  it('hands the program three descriptors and no capability', async () => {
    const { stdout } = await run('ls /proc/$$/fd; grep -E "CapEff|NoNewPrivs" /proc/self/status; true', {
      mounts: [{ source: '/usr', target: '/again', access: 'read' }],
      doors: { DOOR: { accept: (socket) => socket.end() } },
    })
    expect(stdout).toBe('0\n1\n2\nCapEff:\t0000000000000000\nNoNewPrivs:\t1\n')
  })

  describe('network', () => {
    it("reaches no server on the machine's loopback address, and has no route", async () => {
      const server = createServer((socket) => socket.end('reached')).listen(0, '127.0.0.1')
      onTestFinished(() => void server.close())
      await once(server, 'listening')
      const { port } = server.address() as AddressInfo
      const { stdout, stderr } = await run(`cat </dev/tcp/127.0.0.1/${port}; tail -n +2 /proc/net/route`)
      expect(stdout).toBe('')
      expect(stderr).toContain('Connection refused')
    })

    it("has every door open at the program's first instruction", async () => {
      const { stdout } = await run('for port in $A $B 5432; do cat </dev/tcp/127.0.0.1/$port; done', {
        doors: { A: saying('a'), B: saying('b'), C: saying('c', 5432) },
      })
      expect(stdout).toBe('abc')
    })

    it('picks ports outside the ephemeral range and clear of those asked for', async () => {
      const first = await run('echo $A; cat /proc/sys/net/ipv4/ip_local_port_range', {
        doors: { A: saying('') },
      })
      const [picked = 0, , highestEphemeral = Infinity] = first.stdout.trim().split(/\s+/).map(Number)
      expect(picked).toBeGreaterThan(highestEphemeral)
      const second = await run(`cat </dev/tcp/127.0.0.1/$A; cat </dev/tcp/127.0.0.1/${picked}`, {
        doors: { A: saying('a'), B: saying('b', picked) },
      })
      expect(second.stdout).toBe('ab')
    })

    it('keeps the doors of two sandboxes apart', async () => {
      const results = await Promise.all(
        ['one', 'two'].map((name) =>
          run('cat </dev/tcp/127.0.0.1/4000', { doors: { A: saying(name, 4000) } }),
        ),
      )
      expect(results.map(({ stdout }) => stdout)).toEqual(['one', 'two'])
    })
  })
}
