import { describe, expect, it } from 'vitest'
import { runProgram } from './sandbox-program'
import { type SandboxRig, makeTree } from './sandbox-rig'

/** For a back end that obeys `SandboxRequest.commands`. It needs awk, git, perl and shasum on the machine. */
export function describeSandboxCommands(rig: SandboxRig): void {
  const { run } = rig

  describe('commands', () => {
    it('runs what is listed, and nothing else by any of its paths', async () => {
      const { stdout } = await run(
        `echo listed | cat; echo by path | /bin/cat
         for ls in ls /bin/ls /usr/bin/ls /usr/sbin/../bin/ls; do $ls -d /; done
         for perl in perl /proc/1/root/usr/bin/perl; do $perl -e 'print 1'; done
         /etc/alternatives/awk 'BEGIN { print 1 }'; /sbin/ldconfig --version`,
        { commands: ['cat'] },
      )
      expect(stdout).toBe('listed\nby path\n')
    })

    it('takes an empty list for none, and still opens the doors', async () => {
      const { stdout } = await run('read word </dev/tcp/127.0.0.1/$DOOR; echo $word; echo cat | cat', {
        commands: [],
        doors: { DOOR: { accept: (socket) => socket.end('open\n') } },
        env: { UID: '7' },
      })
      expect(stdout).toBe('open\n')
    })

    it('runs a program that is a chain of links, and a script with its interpreter', async () => {
      const { stdout } = await run(`awk 'BEGIN { print "awk" }'; shasum </dev/null`, {
        commands: ['awk', 'shasum'],
      })
      expect(stdout).toBe('awk\nda39a3ee5e6b4b0d3255bfef95601890afd80709  -\n')
    })

    it('gives git its helpers, and has no copy of git unless it is listed', async () => {
      const workdir = makeTree()
      const cloned = await run(
        `git init -q a && git -C a -c user.name=a -c user.email=a@example.com commit -qm first --allow-empty
         git clone -q "file://$PWD/a" b && git -C b log --format=%s && git --exec-path`,
        { commands: ['git'], workdir, mounts: [{ source: workdir, access: 'write' }] },
      )
      const [subject, helpers] = cloned.stdout.split('\n')
      expect(subject).toBe('first')
      expect((await run(`${helpers}/git --version`, { commands: [] })).stdout).toBe('')
    })

    it('adds what the program itself needs, and passes over what the machine lacks', async () => {
      const program = {
        command: ['/bin/sh', '-c', 'echo own | cat; ls -d /; uname'],
        env: { PATH: '/usr/bin:/bin' },
        commands: ['cat', 'no-such-program'],
      }
      expect(await runProgram(rig, program, { commands: ['ls', 'nor-this-one'] })).toBe('own\n/\n')
      expect(await runProgram(rig, program)).toBe('own\n/\nLinux\n')
    })

    it('lets nothing be added beside the listed programs', async () => {
      const { stdout } = await run(
        'for dir in /bin /usr/bin /usr/sbin; do echo > $dir/new || echo refused; done',
        {
          commands: [],
        },
      )
      expect(stdout).toBe('refused\n'.repeat(3))
    })
  })
}
