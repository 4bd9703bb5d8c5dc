import { existsSync, readFileSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { missing } from '../../../../e2e/support/programs'
import { commitAll, git, makeMachine, sandbox } from '../sandbox/test-support/machine'
import { removeWorktree } from './remove-worktree'
import { rootOf, worktreeOf } from './worktree-plan'

async function setUp(lent = ['app'], folder = 'app') {
  const machine = makeMachine({ 'app/a': 'A', 'app/.gitignore': 'built' })
  const { at, paths } = machine
  commitAll(at('app'))
  if (folder !== 'app') git(at('app'), 'worktree', 'add', at(folder))
  const agent = await machine.agent(
    { folder: at(folder), git: { worktrees: true } },
    { folders: machine.folders(...lent) },
  )
  const treeOf = async (threadId: string) => (await worktreeOf(paths, 'agent-1', threadId)).tree
  async function remove(threadId: string) {
    const lines: string[] = []
    const { signal } = new AbortController()
    const log = (line: string) => void lines.push(line)
    await removeWorktree(sandbox, {
      paths,
      agentId: 'agent-1',
      threadId,
      plan: async () => agent.plan,
      log,
      signal,
    })
    return lines.join('')
  }
  return { ...machine, ...agent, treeOf, remove }
}

describe.skipIf(missing('bwrap', 'git'))("a thread's worktree", () => {
  it("lies at the folder's path, on its own branch, apart from threads that start with it", async () => {
    const { run, at, treeOf, paths, plan } = await setUp()
    const work = (name: string) =>
      run(`echo ${name} > ${name}; git add .; git commit -qm ${name}; pwd; git branch --show-current`, name)
    expect(await Promise.all([work('one'), work('two')])).toEqual([
      `${at('app')}\npaddock/fix-it-one\n`,
      `${at('app')}\npaddock/fix-it-two\n`,
    ])
    expect(await run(`ls; git status --porcelain; test ! -e '${await treeOf('two')}'`, 'one')).toBe(
      'a\none\n',
    )
    expect(readdirSync(at('app'))).toEqual(['.git', '.gitignore', 'a'])
    expect(git(await treeOf('two'), 'log', '--format=%s')).toBe('two\nStart\n')
    expect((await rootOf(paths, plan, 'two')).folder).toBe(await treeOf('two'))
    expect((await rootOf(paths, plan, 'new')).folder).toBe(at('app'))
  })

  it("keeps its staged work through another thread's prune, gc and removal", async () => {
    const { run, treeOf } = await setUp()
    await run('echo staged > s; git add s; rm s', 'one')
    await run(
      `git worktree prune --expire now; git gc -q --prune=now; git worktree remove -f -f '${await treeOf('one')}' || true`,
      'two',
    )
    expect(await run('git show :s; git fsck --no-dangling', 'one')).toBe('staged\n')
  })

  it('works from a folder that is itself a worktree, and keeps a read-only part of the repository so', async () => {
    const { run } = await setUp(['app', 'tree', 'app/.git/hooks:ro'], 'tree')
    expect(
      await run('git commit -qm Empty --allow-empty; test ! -w "$(git rev-parse --git-path hooks)"; ls'),
    ).toBe('a\n')
  })

  it('starts afresh after an attempt that was cut off', async () => {
    const { run, treeOf } = await setUp()
    await run('true')
    rmSync(`${await treeOf('thread-1')}.git`)
    expect(await run('git status --porcelain --branch')).toBe('## paddock/fix-it-thread-1\n')
  })

  it('names what is wrong with the folder', async () => {
    await expect((await setUp(['app:ro'])).prepare()).rejects.toThrow(/read-only.*paddock node lend/)
    const { run, prepare, at } = await setUp()
    await run('true', 'old')
    rmSync(at('app/.git'), { recursive: true })
    await expect(prepare()).rejects.toThrow('the top of a git repository')
    git(at('app'), 'init')
    await expect(run('true')).rejects.toThrow('has no commit')
    await expect(run('true', 'old')).rejects.toThrow('Start a new thread')
  })

  it('is removed when clean, leaving its branch, and kept when it holds work', async () => {
    const { run, remove, treeOf, at } = await setUp()
    await run('git commit -qm Kept --allow-empty; mkdir -p built/x; chmod 500 built', 'clean')
    await run('echo mine > new', 'dirty')
    await run('git checkout -q --detach; git commit -qm Loose --allow-empty', 'loose')

    expect([await remove('clean'), await remove('clean')]).toEqual(['', ''])
    expect(existsSync(await treeOf('clean'))).toBe(false)
    expect(git(at('app'), 'log', '-1', '--format=%s', 'paddock/fix-it-clean')).toBe('Kept\n')
    expect(await remove('dirty')).toContain(`${await treeOf('dirty')}. It has uncommitted changes.`)
    expect(readFileSync(join(await treeOf('dirty'), 'new'), 'utf8')).toBe('mine\n')
    expect(await remove('loose')).toContain('on no branch')
    expect(readdirSync(at('app/.git/worktrees'))).toEqual(['dirty', 'loose'])
  })
})
