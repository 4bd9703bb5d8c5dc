import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { makeTree } from '../conformance/sandbox-rig'
import type { Mount, Program } from '../sandbox'
import { planPaths } from './plan-paths'
import { makePrivateFolder, removePrivateFolder } from './private-folder'
import { locator, relocate } from './relocate'

async function place(program: Partial<Program>, mounts: Mount[] = []) {
  const folder = await makePrivateFolder()
  onTestFinished(() => removePrivateFolder(folder))
  const whole = { command: [], env: {}, ...program }
  const { moves } = planPaths({ ...whole, mounts, masks: [] }, folder)
  return { ...relocate(whole, moves, folder), locate: locator(moves) }
}

it.each([
  ['/home/agent', '/real'],
  ['/bin:/home/agent/.local/bin:/home/agent', '/bin:/real/.local/bin:/real'],
  ['--import=file:///home/agent/a.mjs', '--import=file:///real/a.mjs'],
  ['{"home":"/home/agent"} It is /home/agent.', '{"home":"/real"} It is /real.'],
  ['/home/agent/lent/a /home/agent/lent2', '/home/agent/lent/a /real/lent2'],
  ...[
    '/home/agents /home/agent.d /home/agent-2 /x/home/agent ~/home/agent https://example.com/home/agent',
  ].map((text) => [text, text]),
])('rewrites %s', (text, rewritten) => {
  const moves = [
    { named: '/home/agent', real: '/real' },
    { named: '/home/agent/lent', real: '/home/agent/lent' },
  ]
  expect(relocate({ command: [text], env: { A: text } }, moves, makeTree())).toEqual({
    command: [rewritten],
    env: { A: rewritten },
  })
})

it('keeps NODE_OPTIONS, file: URLs and JSON whole when the real path needs quoting', async () => {
  const source = join(
    makeTree({ [`"it's" #1/a.cjs`]: 'console.log(1)', [`"it's" #1/b.mjs`]: 'console.log(2)' }),
    `"it's" #1`,
  )
  const { env, locate } = await place(
    {
      env: {
        NODE_OPTIONS: '--require /run/paddock/support/a.cjs --import file:///run/paddock/support/b.mjs',
        SETTINGS: '/run/paddock/config',
      },
      texts: { '/run/paddock/config/a.json': '{"script":"/run/paddock/support/a.cjs"}' },
    },
    [{ source, target: '/run/paddock/support', access: 'read' }],
  )
  const script = `console.log(fs.readFileSync(require(process.env.SETTINGS + '/a.json').script, 'utf8'))`
  const output = execFileSync(process.execPath, ['-e', script], { env: env as never, encoding: 'utf8' })
  expect(output).toBe('1\n2\nconsole.log(1)\n')
  expect(readFileSync(locate('/run/paddock/support/b.mjs'), 'utf8')).toBe('console.log(2)')
})

it('refuses a text that the program would look for by itself', async () => {
  await expect(place({ texts: { '/etc/some-harness/policy.json': '{}' } })).rejects.toThrow(
    'cannot put one there',
  )
})

it("refuses a worktree's pointer, and a text, that would lie over part of a mount", async () => {
  const root = makeTree({ 'tree/.git': '', pointer: '' })
  const tree: Mount = { source: join(root, 'tree'), target: '/project', access: 'write' }
  const pointer: Mount = { source: join(root, 'pointer'), target: '/project/.git', access: 'read' }
  await expect(place({}, [tree, pointer])).rejects.toThrow('[git] worktrees')
  await expect(place({ texts: { '/project/a': '' } }, [tree])).rejects.toThrow('has no mounts')
})
