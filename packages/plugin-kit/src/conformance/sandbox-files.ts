import { once } from 'node:events'
import { readFileSync, readdirSync, symlinkSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { type SandboxRig, makeTree } from './sandbox-rig'

export function describeSandboxFiles({ run, start }: SandboxRig): void {
  describe('files', () => {
    it('sees what is mounted and nothing beside it', async () => {
      const root = makeTree({ 'shown/a': 'A', 'beside/b': 'B' })
      const { stdout } = await run('cat a; ls ..; ls -d "$OWNER/.profile" /etc/shadow /sys/class /var/log', {
        workdir: join(root, 'shown'),
        mounts: [{ source: join(root, 'shown'), access: 'read' }],
        env: { OWNER: homedir() },
      })
      expect(stdout).toBe('Ashown\n')
    })

    it('writes only where it may, and lays deeper mounts over shallower ones in any order', async () => {
      const root = makeTree({ 'locked/open/x': '' })
      const { stdout } = await run(
        'for dir in . locked locked/open /usr /etc /; do test -w $dir && echo $dir; done; touch new locked/new',
        {
          workdir: '/project',
          mounts: [
            { source: join(root, 'locked/open'), target: '/project/locked/open', access: 'write' },
            { source: join(root, 'locked'), target: '/project/locked', access: 'read' },
            { source: root, target: '/project', access: 'write' },
          ],
        },
      )
      expect(stdout).toBe('.\nlocked/open\n')
      expect(readdirSync(root)).toEqual(['locked', 'new'])
      expect(readdirSync(join(root, 'locked'))).toEqual(['open'])
    })

    it('has a temporary folder of its own each time', async () => {
      const first = await start('cd "${TMPDIR:-/tmp}" && echo kept > left-over && cat left-over; read')
      expect(String(await once(first.stdout, 'data'))).toBe('kept\n')
      const look = async (): Promise<unknown> =>
        run('cat "${TMPDIR:-/tmp}/left-over" || cat "$FIRST/left-over"', {
          env: { FIRST: first.tempFolder ?? '/tmp' },
        })
      expect(await look()).toMatchObject({ code: 1, stdout: '' })
      await first.kill()
      expect(await look()).toMatchObject({ code: 1, stdout: '' })
    })

    it.each(['read', 'write'] as const)(
      'hides a mask in a %s mount, but for deeper mounts',
      async (access) => {
        const root = makeTree({ 'state/key': 'secret', 'state/own/a': 'A' })
        const { stdout } = await run(
          'ls /again/state >/dev/null && ls state; echo again: $(ls /again/state); cat state/own/a state/key; touch state/new && echo wrote',
          {
            workdir: root,
            mounts: [
              { source: root, access },
              { source: root, target: '/again', access },
              { source: join(root, 'state/own'), access: 'write' },
            ],
            masks: [join(root, 'state')],
          },
        )
        // With no mounts, /again is only another name for the same place.
        const again = (await start('true')).locate ? 'again: own' : 'again:'
        expect(stdout).toBe(`own\n${again}\nA`)
      },
    )

    it('does not let a mask be moved away by renaming a folder above it', async () => {
      const root = makeTree({ 'a/b/state/key': 'secret' })
      const { stdout } = await run(
        `perl -e 'rename $_, "moved" or print "held\\n" for @ARGV' a/b/state a/b a`,
        {
          workdir: root,
          mounts: [{ source: root, access: 'write' }],
          masks: [join(root, 'a/b/state')],
        },
      )
      expect(stdout).toBe('held\nheld\nheld\n')
      expect(readFileSync(join(root, 'a/b/state/key'), 'utf8')).toBe('secret')
    })

    it('refuses a mount whose source has become a link, or is gone', async () => {
      const root = makeTree({ 'private/sub/key': 'secret' })
      symlinkSync('private', join(root, 'lent'))
      const mounting = (name: string): Promise<unknown> =>
        run('true', { mounts: [{ source: join(root, name), access: 'read' }] })
      await expect(mounting('lent')).rejects.toThrow('link')
      await expect(mounting('lent/sub')).rejects.toThrow('link')
      await expect(mounting('gone')).rejects.toThrow('does not exist')
    })

    it('makes no mount point through a link that was planted in a writable mount', async () => {
      const root = makeTree({ 'home/x': '', 'data/x': '', 'outside/x': '' })
      symlinkSync(join(root, 'outside'), join(root, 'home/code'))
      const mounts = [
        { source: join(root, 'home'), target: '/home/agent', access: 'write' as const },
        { source: join(root, 'data'), target: '/home/agent/code/app', access: 'write' as const },
      ]
      const cause = (await start('true')).locate ? 'has no mounts' : 'link'
      await expect(run('true', { mounts })).rejects.toThrow(cause)
      expect(readdirSync(join(root, 'outside'))).toEqual(['x'])
    })

    it("shows a program's files read-only, even when they are named through a link", async () => {
      const root = makeTree({ 'real/main.js': 'code', 'real/other': '' })
      symlinkSync('real', join(root, 'current'))
      const file = join(root, 'current/main.js')
      const { stdout } = await run('cat "$FILE"; test -w "$FILE" || ls "${FILE%/*}"', {
        files: [file],
        env: { FILE: file },
      })
      expect(stdout).toBe('codemain.js\n')
    })
  })
}
