import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { describe, expect, it, onTestFinished } from 'vitest'
import { type SandboxRig, countProcesses, detachedSleeper } from './sandbox-rig'

const PATIENCE = { timeout: 20_000 }

const PARENT = `
import { spawn } from 'node:child_process'
const { default: plugin } = await import(process.env.PLUGIN)
await plugin.create({ spawn, runtime: process.execPath, bundles: process.env.BUNDLES }).start({
  workdir: '/', mounts: [], masks: [], doors: { door: { accept() {} } },
  program: () => ({ command: ['bash', '-c', process.env.SCRIPT], env: process.env }),
})`

export function describeSandboxProcesses({ run, start, pluginFile, bundles }: SandboxRig): void {
  describe('processes', () => {
    it("reports the program's exit code or signal, and keeps output that is read late", async () => {
      const running = await start('cat; echo err >&2; exit 7')
      running.stdin.end('in')
      expect(await running.exited).toBe(7)
      expect([await text(running.stdout), await text(running.stderr)]).toEqual(['in', 'err\n'])
      expect((await run('kill -TERM $$')).code).toBe(143)
    })

    it('passes the environment exactly, and none of its own', async () => {
      const env = { ODD: `a'b"c $(id) \`id\` \\\n é`, EMPTY: '', UID: '7', OPTIND: 'x' }
      const running = await start('cat /proc/$$/environ; true', { env, doors: {} })
      const stdout = await text(running.stdout)
      const seen = stdout.split('\0').filter((pair) => !/^(?:PATH=|PWD=|SHLVL=|_=|$)/.test(pair))
      expect(seen.toSorted()).toEqual(
        Object.entries({ ...env, ...(running.tempFolder && { TMPDIR: running.tempFolder }) })
          .map((pair) => pair.join('='))
          .toSorted(),
      )
    })

    it("keeps the environment out of every process's arguments", async () => {
      const { marker } = detachedSleeper()
      await start('read', { env: { TOKEN: marker } })
      expect(countProcesses(marker)).toBe(0)
    })

    it('ends a setsid child on kill', async () => {
      const { marker, script, env } = detachedSleeper()
      const running = await start(`${script} read`, { env })
      await expect.poll(() => countProcesses(marker), PATIENCE).toBe(1)
      await running.kill()
      expect(countProcesses(marker)).toBe(0)
      expect(await running.exited).toBe(137)
    })

    it('ends a setsid child when the program ends', async () => {
      const { marker, script, env } = detachedSleeper()
      const running = await start(`${script} read`, { env })
      await expect.poll(() => countProcesses(marker), PATIENCE).toBe(1)
      running.stdin.end('\n')
      expect(await running.exited).toBe(0)
      expect(countProcesses(marker)).toBe(0)
    })

    it('ends everything when its parent gets kill -9', async () => {
      const { marker, script, env } = detachedSleeper()
      const parent = spawn(process.execPath, ['--input-type=module', '-e', PARENT], {
        cwd: '/',
        env: {
          ...env,
          NODE_ENV: 'test',
          PATH: process.env.PATH,
          PLUGIN: pluginFile(),
          BUNDLES: bundles?.(),
          SCRIPT: `${script} wait`,
        },
        stdio: 'inherit',
      })
      onTestFinished(() => void parent.kill('SIGKILL'))
      await expect.poll(() => countProcesses(marker), PATIENCE).toBe(1)
      parent.kill('SIGKILL')
      await once(parent, 'exit')
      await expect.poll(() => countProcesses(marker), PATIENCE).toBe(0)
    })

    it('names other processes, and leaves none of its own behind the doors', async () => {
      const running = await start('read; sleep 600 & read', {
        doors: { DOOR: { accept: (socket) => socket.end() } },
      })
      expect(await running.otherProcesses()).toEqual([])
      running.stdin.write('\n')
      await expect.poll(running.otherProcesses, PATIENCE).toEqual(['sleep'])
      await running.kill()
      expect(await running.otherProcesses()).toEqual([])
    })
  })
}
