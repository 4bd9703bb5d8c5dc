import { spawn, spawnSync } from 'node:child_process'
import { closeSync, existsSync, openSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { inPlaceRig } from '@paddock/plugin-kit/conformance/in-place-rig'
import { describeSandbox } from '@paddock/plugin-kit/conformance/sandbox'
import { describeSandboxProgram } from '@paddock/plugin-kit/conformance/sandbox-program'
import { makeTree } from '@paddock/plugin-kit/conformance/sandbox-rig'
import { describe, expect, it } from 'vitest'
import { missing } from '../../../../e2e/support/programs'
import plugin from './node'

it('says so when its keeper was not installed', async () => {
  const problem = await plugin.create({ spawn, runtime: process.execPath, bundles: makeTree() }).check()
  expect(problem).toMatchObject({
    code: 'sandbox_missing',
    cause: expect.stringContaining('runtime-keeper.cjs'),
  })
})

describe.skipIf(missing('bwrap', 'perl', 'ps'))('sandbox-runtime', () => {
  const rig = inPlaceRig(
    new URL('node.ts', import.meta.url),
    new URL('programs/runtime-keeper.ts', import.meta.url),
  )
  describeSandbox(rig)
  describeSandboxProgram(rig)

  it("can write neither the kernel's settings nor a hidden folder, and sees only chosen files of /etc", async () => {
    const { stdout } = await rig.run(
      `for path in /proc/sys/kernel/core_pattern /tmp /home /var /sys; do test -w $path && echo $path; done
      ls -d /etc/{passwd,ssh,ssl/private,sudoers,machine-id,resolv.conf}`,
    )
    expect(stdout).toBe('/etc/passwd\n')
  })

  it('takes the characters of a pattern in a path as they stand', async () => {
    const root = makeTree({ "[a]*'/x": 'shown', "ab'/x": 'beside' })
    const { stdout } = await rig.run('cat ../*/x; touch new', {
      workdir: join(root, "[a]*'"),
      mounts: [{ source: join(root, "[a]*'"), access: 'write' }],
    })
    expect(stdout).toBe('shown')
    expect(readdirSync(join(root, "[a]*'"))).toEqual(['new', 'x'])
  })

  it("hides another sandbox's private folder even when /tmp is lent, and removes it at the end", async () => {
    const other = await rig.start('read')
    const { stdout } = await rig.run('test -d "$TMPDIR" && echo own; test -d "$OTHER" && echo other', {
      mounts: [{ source: '/tmp', access: 'write' }],
      env: { OTHER: other.tempFolder! },
    })
    expect(stdout).toBe('own\n')
    await other.kill()
    expect(existsSync(other.tempFolder!)).toBe(false)
  })

  it('passes on no descriptor that the node itself inherited', () => {
    const fd = openSync(join(makeTree({ held: '' }), 'held'), 'r')
    const parent = `
      import { spawn } from 'node:child_process'
      const { default: plugin } = await import(process.argv[1])
      const { stdout } = await plugin.create({ spawn, runtime: process.execPath, bundles: process.argv[2] }).start({
        workdir: '/', mounts: [], masks: [], doors: {},
        program: () => ({ command: ['/bin/sh', '-c', 'ls /proc/$$/fd; true'], env: {} }),
      })
      stdout.pipe(process.stdout)`
    const { stdout } = spawnSync(
      process.execPath,
      ['--input-type=module', '-e', parent, rig.pluginFile(), rig.bundles!()],
      { stdio: ['pipe', 'pipe', 'inherit', ...Array(97).fill('ignore'), fd], encoding: 'utf8' },
    )
    closeSync(fd)
    expect(stdout).toBe('0\n1\n2\n')
  })

  it('refuses a list of commands, and reports that no limit holds', async () => {
    await expect(rig.run('true', { commands: ['git'] })).rejects.toThrow('[commands] allow')
    expect(await (await rig.sandbox()).limits!()).toMatchObject([
      { holds: false },
      { holds: false },
      { holds: false },
    ])
  })

  it('refuses a variable that is not a name', async () => {
    await expect(rig.run('true', { env: { 'A;B': '' } })).rejects.toThrow('cannot name a variable')
  })
})
