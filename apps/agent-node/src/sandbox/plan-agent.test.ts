import { execFileSync } from 'node:child_process'
import { rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { missing } from '../../../../e2e/support/programs'
import { commitAll, git, makeMachine, stubHome } from './test-support/machine'

const problemOf = (planning: Promise<unknown>) =>
  planning.then(
    () => undefined,
    (error) => error.problem,
  )

it('plans an own folder as plain JSON that stays equal once the folder exists', async () => {
  const { agent, paths } = makeMachine()
  const { plan } = await agent({ env: { LANG: 'de_DE.UTF-8' } })
  expect(plan).toMatchObject({
    folder: paths.agent('agent-1').folder,
    folderReadOnly: false,
    masks: [paths.home],
  })
  expect(plan.env.LANG).toBe('de_DE.UTF-8')
  execFileSync('mkdir', ['-p', plan.folder, plan.cache])
  expect(JSON.parse(JSON.stringify(plan))).toEqual((await agent({ env: { LANG: 'de_DE.UTF-8' } })).plan)
})

it('prints a lend command that a shell reads back exactly', async () => {
  const name = `it's $HOME "x"`
  const { agent, at } = makeMachine({ [`${name}/a`]: '' })
  const { code, command } = await problemOf(agent({ folder: at(name) }))
  expect(code).toBe('folder_not_lent')
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${command}`], { encoding: 'utf8' })
  expect(words).toBe(`paddock\nnode\nlend\n${at(name)}\n`)
})

it('judges the real path, whatever way the spec names it', async () => {
  const { agent, at, folders, root } = makeMachine({ 'code/app/a': '', 'code-2/a': '', 'private/sub/a': '' })
  stubHome(root)
  symlinkSync('../private/sub', at('code/out'))
  symlinkSync('code/app', at('in'))
  const lends = { folders: folders('code') }
  for (const folder of ['~/code/app/', '~/in', '~/private/../code/app']) {
    expect((await agent({ folder }, lends)).plan.folder).toBe(at('code/app'))
  }
  for (const folder of [
    '~/code/out',
    '~/code/out/..',
    '~/code/../private',
    '~/code-2',
    '~',
    '~/code/out/new',
  ]) {
    expect(await problemOf(agent({ folder }, lends))).toMatchObject({ code: 'folder_not_lent' })
  }
  expect(await problemOf(agent({ folder: '~/code/new' }, lends))).toMatchObject({ code: 'path_missing' })
  expect(await problemOf(agent({ folder: '~/code/app/a' }, lends))).toMatchObject({ code: 'path_not_folder' })
})

it('does not widen a lend that was replaced by a link', async () => {
  const { agent, at, folders } = makeMachine({ 'code/a': '', 'private/a': '' })
  symlinkSync('../private', at('code/inner'))
  const lends = { folders: folders('code', 'code/inner') }
  expect(await problemOf(agent({ folder: at('code/inner') }, lends))).toMatchObject({
    code: 'folder_not_lent',
  })
  expect((await agent({ folder: at('code') }, lends)).plan.mounts).toEqual([
    { source: at('code'), access: 'write' },
  ])
})

it('lets the deepest lend decide', async () => {
  const { agent, at, folders } = makeMachine({ 'code/vendor/out/a': '' })
  const lends = { folders: folders('code/vendor/out', 'code', 'code/vendor:ro') }
  const access = async (spec) => (await agent(spec, lends)).plan.mounts.map((mount) => mount.access)
  expect(await access({ folder: at('code') })).toEqual(['write', 'write', 'read'])
  expect(await access({ files: { read: [at('code')] } })).toEqual(['write', 'read'])
  expect((await agent({ folder: at('code/vendor') }, lends)).plan.folderReadOnly).toBe(true)
  expect(await problemOf(agent({ files: { write: [at('code/vendor')] } }, lends))).toMatchObject({
    code: 'folder_read_only',
    command: `paddock node lend '${at('code/vendor')}'`,
  })
})

it('asks for no more than read access to the folder of a file that is only read', async () => {
  const { agent, at } = makeMachine({ 'notes/a.md': '' })
  const { command } = await problemOf(agent({ files: { read: [at('notes/a.md')] } }))
  expect(command).toBe(`paddock node lend '${at('notes')}' --read-only`)
})

it("refuses PADDOCK_HOME and the sandbox's own places, even when everything is lent", async () => {
  const { agent, at, paths } = makeMachine()
  symlinkSync(paths.root, at('shortcut'))
  const lends = { folders: [{ path: '/', readOnly: false }] }
  for (const spec of [{ folder: paths.home }, { files: { read: [at('shortcut/identity.json')] } }]) {
    expect(await problemOf(agent(spec, lends))).toMatchObject({ code: 'path_in_paddock_home' })
  }
  for (const folder of ['/', '/proc/sys', '/dev', '/run']) {
    expect(await problemOf(agent({ folder }, lends))).toMatchObject({ code: 'path_reserved' })
  }
})

it('gives the toolchains that are lent, narrowed by the spec', async () => {
  const { agent, root } = makeMachine({ '.rustup/toolchains/a': '', '.pyenv/versions/a': '' })
  stubHome(root)
  const lends = { toolchains: ['rustup', 'pyenv', 'nvm', 'newer'] }
  expect((await agent({}, lends)).plan.toolchains).toEqual(['rustup', 'pyenv'])
  expect((await agent({ run: { toolchains: ['pyenv'] } }, lends)).plan.toolchains).toEqual(['pyenv'])
  expect((await agent({ run: { toolchains: [] } }, lends)).plan.toolchains).toEqual([])
  expect((await problemOf(agent({ run: { toolchains: ['nvm'] } }, lends))).code).toBe('toolchain_missing')
  expect((await problemOf(agent({ run: { toolchains: ['rustup'] } }))).command).toBe(
    'paddock node lend --toolchain rustup',
  )
})

describe.skipIf(missing('git'))('a worktree', () => {
  function withWorktree() {
    const machine = makeMachine({ 'main/a': '', 'other/a': '' })
    commitAll(machine.at('main'))
    git(machine.at('main'), 'worktree', 'add', machine.at('tree'))
    return machine
  }

  it('says which folder to grant', async () => {
    const { agent, at, folders } = withWorktree()
    for (const lent of [folders('tree'), folders('tree', 'main:ro')]) {
      const { command } = await problemOf(agent({ folder: at('tree') }, { folders: lent }))
      expect(command).toBe(`paddock node lend '${at('main/.git')}'`)
    }
  })

  it('mounts nothing for a .git that the repository does not confirm, or that is a FIFO', async () => {
    const { agent, at, folders } = withWorktree()
    const mounts = async () => (await agent({ folder: at('other') }, { folders: folders('.') })).plan.mounts
    writeFileSync(at('other/.git'), `gitdir: ${at('main/.git/worktrees/tree')}\n`)
    expect(await mounts()).toHaveLength(1)
    rmSync(at('other/.git'))
    execFileSync('mkfifo', [at('other/.git')])
    expect(await mounts()).toHaveLength(1)
  })
})
