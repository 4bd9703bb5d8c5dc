import { once } from 'node:events'
import { type AddressInfo, connect, createServer } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { inPlaceRig } from '@paddock/plugin-kit/conformance/in-place-rig'
import { describeSandboxProcesses } from '@paddock/plugin-kit/conformance/sandbox-processes'
import { countProcesses, detachedSleeper, makeTree } from '@paddock/plugin-kit/conformance/sandbox-rig'
import { describe, expect, it, onTestFinished } from 'vitest'
import { missing } from '../../../../e2e/support/programs'

const PATIENCE = { timeout: 20_000 }

describe.skipIf(missing('ps', 'lsof'))('no sandbox', () => {
  const rig = inPlaceRig(
    new URL('node.ts', import.meta.url),
    new URL('programs/plain-keeper.ts', import.meta.url),
  )
  describeSandboxProcesses(rig)

  it('passes its own check', async () => {
    expect(await (await rig.sandbox()).check()).toBeNull()
  })

  it('finds a mount by its target, and reads what is not mounted', async () => {
    const root = makeTree({ 'home/a': 'A', beside: 'B' })
    const running = await rig.start('cat /home/agent/a "$HOME/a" ../beside', {
      workdir: '/home/agent',
      mounts: [{ source: join(root, 'home'), target: '/home/agent', access: 'write' }],
      env: { HOME: '/home/agent' },
    })
    expect(await text(running.stdout)).toBe('AAB')
    expect(running.locate!('/home/agent/a')).toBe(join(root, 'home/a'))
  })

  it("serves a door to the program's connections, however many come at once, and to no other", async () => {
    const running = await rig.start(
      'echo $DOOR; read; for n in {1..20}; do cat </dev/tcp/127.0.0.1/$DOOR & done; wait',
      {
        doors: { DOOR: { accept: (socket) => socket.end('x') } },
      },
    )
    const port = Number(await once(running.stdout, 'data'))
    expect(await text(connect(port, '127.0.0.1'))).toBe('')
    running.stdin.end('\n')
    expect(await text(running.stdout)).toBe('x'.repeat(20))
    await running.exited
    await expect(text(connect(port, '127.0.0.1'))).rejects.toThrow('ECONNREFUSED')
  })

  it('refuses a door on a port that the machine uses', async () => {
    const server = createServer().listen(0, '127.0.0.1')
    onTestFinished(() => void server.close())
    await once(server, 'listening')
    const { port } = server.address() as AddressInfo
    await expect(rig.run('true', { doors: { A: { port, accept() {} } } })).rejects.toThrow(
      `cannot have port ${port}`,
    )
  })

  it('ends everything when the keeper is killed', async () => {
    const { marker, script, env } = detachedSleeper()
    const running = await rig.start(`(${script}); echo $PPID; read`, { env })
    const keeper = Number(await once(running.stdout, 'data'))
    await expect.poll(() => countProcesses(marker), PATIENCE).toBe(1)
    process.kill(keeper, 'SIGKILL')
    expect(await running.exited).toBe(137)
    expect(countProcesses(marker)).toBe(0)
  })
})
