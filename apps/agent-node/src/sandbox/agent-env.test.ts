import { execFileSync } from 'node:child_process'
import { readFileSync, readdirSync } from 'node:fs'
import { createServer } from 'node:http'
import { describe, expect, it } from 'vitest'
import { missing } from '../../../../e2e/support/programs'
import { findToolchains } from '../lending/toolchains'
import { listen, makeMachine } from './test-support/machine'

const installed = (await findToolchains()).map(({ name }) => name as string)

async function serveFile(file: string) {
  const port = await listen(createServer((_request, response) => response.end(readFileSync(file))))
  return {
    port,
    origin: `http://packages.example.test:${port}`,
    network: { allow: ['packages.example.test'] },
  }
}

describe.skipIf(missing('bwrap'))("package managers in an agent's environment", () => {
  it.skipIf(missing('npm'))('npm installs from a file and through the proxy, and runs tests', async () => {
    const { agent, at, folders } = makeMachine({
      'package/package.json': '{"name":"x","version":"1.0.0"}',
      'package/index.js': 'module.exports = 21',
      'app/package.json': JSON.stringify({ scripts: { test: `node -p "require('x') + require('y')"` } }),
    })
    execFileSync('tar', ['czf', 'app/x.tgz', 'package'], { cwd: at('.') })
    const { port, origin, network } = await serveFile(at('app/x.tgz'))
    const { run, plan, log } = await agent(
      { folder: at('app'), network },
      { folders: folders('app'), ports: [port] },
    )
    expect(await run(`npm install --no-audit ./x.tgz y@${origin}/y.tgz >&2; npm test --silent`)).toBe('42\n')
    expect(readdirSync(`${plan.cache}/npm`)).toContain('_cacache')
    expect(log[0]).toMatchObject({ host: 'packages.example.test', verdict: 'allowed' })
  })

  it.skipIf(missing('pip3'))('pip installs through the proxy, from pyenv where the home has it', async () => {
    const info = 'wheel/tiny-1.0.dist-info'
    const { agent, at } = makeMachine({
      'wheel/tiny.py': 'print("tiny")',
      [`${info}/METADATA`]: 'Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n',
      [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      [`${info}/RECORD`]: '',
    })
    execFileSync('python3', ['-m', 'zipfile', '-c', '../tiny.whl', 'tiny.py', 'tiny-1.0.dist-info'], {
      cwd: at('wheel'),
    })
    const { port, origin, network } = await serveFile(at('tiny.whl'))
    const { run } = await agent(
      { network, env: { PIP_BREAK_SYSTEM_PACKAGES: '1' } },
      { ports: [port], toolchains: ['pyenv'] },
    )
    expect(
      await run(`pip3 install --no-index ${origin}/tiny-1.0-py3-none-any.whl >&2; python3 -m tiny`),
    ).toBe('tiny\n')
  })

  it.skipIf(missing('rustup', 'cc'))('cargo tests a crate with rustup lent from the home', async () => {
    expect(installed).toContain('rustup')
    const { run } = await makeMachine().agent({}, { toolchains: ['rustup'] })
    const output = await run('cargo init -q --lib --name demo; cargo test -q --lib; test ! -w "$RUSTUP_HOME"')
    expect(output).toContain('1 passed')
  })
})
