import { text } from 'node:stream/consumers'
import { describe, expect, it, onTestFinished } from 'vitest'
import type { Program, SandboxRequest } from '../sandbox'
import type { SandboxRig } from './sandbox-rig'

/** Runs a program as it is given, with no shell around it, and returns its output. */
export async function runProgram(
  rig: SandboxRig,
  program: Program,
  request: Pick<SandboxRequest, 'commands'> = {},
): Promise<string> {
  const sandbox = await rig.sandbox()
  const running = await sandbox.start({
    workdir: '/',
    mounts: [],
    masks: [],
    doors: {},
    ...request,
    program: () => program,
  })
  onTestFinished(running.kill)
  running.stderr.resume()
  return text(running.stdout)
}

/** For a back end that has `Program.texts` and `markOwn`. */
export function describeSandboxProgram(rig: SandboxRig): void {
  describe('the program', () => {
    it('finds its texts exactly as given, and cannot change them', async () => {
      const settings = `é "$HOME"\r\n\0${'x'.repeat(300_000)}`
      const script =
        'cd /run/made; echo more >> "a b/settings"; rm -f empty; touch new; ls; cat empty "a b/settings"'
      const output = await runProgram(rig, {
        command: ['/bin/sh', '-c', script],
        env: { PATH: '/usr/bin:/bin' },
        texts: { '/run/made/a b/settings': settings, '/run/made/empty': '' },
      })
      expect(output).toBe(`a b\nempty\n${settings}`)
    })

    it('counts what ran at markOwn as its own, and nothing that starts later', async () => {
      const running = await rig.start('sleep 600 & read; sleep 600 & tail -f /dev/null & read')
      const others = async (): Promise<string[]> => (await running.otherProcesses()).toSorted()
      await expect.poll(others, { timeout: 20_000 }).toEqual(['sleep'])
      await running.markOwn?.()
      expect(await others()).toEqual([])
      running.stdin.write('\n')
      await expect.poll(others, { timeout: 20_000 }).toEqual(['sleep', 'tail'])
    })
  })
}
