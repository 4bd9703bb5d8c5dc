import { randomInt } from 'node:crypto'
import { describe, expect, it } from 'vitest'
import { missing } from '../../../../e2e/support/programs'
import { inPlaceRig } from '../conformance/in-place-rig'
import { countProcesses, detachedSleeper } from '../conformance/sandbox-rig'

const PATIENCE = { timeout: 20_000 }

describe.skipIf(missing('ps', 'lsof', 'setpriv'))('a keeper with a witness', () => {
  const rig = inPlaceRig(
    new URL('test-support/witnessed-plugin.ts', import.meta.url),
    new URL('test-support/witnessed-keeper.ts', import.meta.url),
  )

  it('refuses to start when the witness can signal outside', async () => {
    await expect(rig.run('true')).rejects.toThrow('can signal processes outside')
  })

  describe.skipIf(process.getuid!() !== 0)('as a user that nothing else runs as', () => {
    const AS = String(randomInt(50_000, 60_000))

    it('finds and ends a process with no parent, group or variable left to know it by', async () => {
      const { marker, script, env } = detachedSleeper()
      const running = await rig.start(`(unset TMPDIR; ${script}); read`, { env: { ...env, AS } })
      await expect.poll(() => countProcesses(marker), PATIENCE).toBe(1)
      await expect.poll(running.otherProcesses, PATIENCE).toEqual(['sleep'])
      await running.kill()
      expect(countProcesses(marker)).toBe(0)
      expect(await running.exited).toBe(137)
    })

    it('serves its doors, and keeps the descriptors and the exit code of any sandbox', async () => {
      const doors = { DOOR: { accept: (socket) => socket.end('open\n') } }
      const outcome = await rig.run('cat </dev/tcp/127.0.0.1/$DOOR; ls /proc/$$/fd; exit 7', {
        env: { AS },
        doors,
      })
      expect(outcome).toMatchObject({ code: 7, stdout: 'open\n0\n1\n2\n' })
    })

    it('ends the program when the witness is killed', async () => {
      const killWitness = 'read witness </proc/$$/task/$$/children; kill -9 $witness; read'
      expect((await rig.run(killWitness, { env: { AS } })).code).toBe(137)
    })
  })
})
