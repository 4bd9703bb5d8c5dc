import { describe, expect, it } from 'vitest'
import { missing } from '../../../../e2e/support/programs'
import { runScript } from './run-script'
import { makeMachine, sandbox, stubHome } from './test-support/machine'

it('plans commands and limits, and none for a spec that has none', async () => {
  const { agent } = makeMachine()
  const { plan } = await agent({
    commands: { allow: ['ls', 'cat', 'ls'] },
    limits: { cpus: 2, memory: '1GB' },
  })
  expect(plan.commands).toEqual(['cat', 'ls'])
  expect(plan.limits).toEqual({ cpus: 2, memoryBytes: 2 ** 30 })
  expect((await agent({ commands: {} })).plan.commands).toBeUndefined()
})

it('names the listed programs that the node lacks', async () => {
  await expect(makeMachine().agent({ commands: { allow: ['ls', 'no-such', 'npx'] } })).rejects.toMatchObject({
    problem: { code: 'command_missing', cause: expect.stringMatching(/: no-such\.$/) },
  })
})

it('gives a lent toolchain only for a listed program, or when the spec names it', async () => {
  const { agent, root } = makeMachine({
    '.rustup/toolchains/a': '',
    '.cargo/bin/cargo-x': '',
    '.pyenv/versions/a': '',
  })
  stubHome(root)
  const toolchains = async (allow, run = {}) =>
    (await agent({ commands: { allow }, run }, { toolchains: ['rustup', 'pyenv'] })).plan.toolchains
  expect(await toolchains(['ls'])).toEqual([])
  expect(await toolchains(['cargo-x'])).toEqual(['rustup'])
  expect(await toolchains(['ls'], { toolchains: ['pyenv'] })).toEqual(['pyenv'])
})

describe.skipIf(missing('bwrap', 'git'))('in a sandbox', () => {
  it("has npm only when it is listed, Paddock's own included", async () => {
    const { agent } = makeMachine()
    const probe = 'for name in ls git npm; do command -v $name >/dev/null && echo $name; done; true'
    expect(await (await agent({ commands: { allow: ['ls'] } })).run(probe)).toBe('ls\n')
    expect(await (await agent({ commands: { allow: ['npm'] } })).run('npm --version')).toMatch(/^\d+\./)
  })

  it("does not bind the node's own scripts", async () => {
    const { agent, paths } = makeMachine()
    const { plan } = await agent({ commands: { allow: [] } })
    const { signal } = new AbortController()
    expect(
      await runScript(sandbox, { script: 'git --version', args: [], plan, paths, signal }),
    ).toMatchObject({ code: 0 })
  })
})
