import { readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { expect, it, onTestFinished } from 'vitest'
import { makeMachine, stubHome } from '../sandbox/test-support/machine'
import { lend, readLends, unlend, watchLends } from './lends-file'

const NOTHING = { folders: [], ports: [], toolchains: [], lan: false }

it('lends by real path, changes access when lent again, and takes back', async () => {
  const { paths, at, root } = makeMachine({ 'code/a': '', '.rustup/toolchains/a': '' })
  stubHome(root)
  symlinkSync('code', at('link'))
  expect(await readLends(paths)).toEqual(NOTHING)
  await lend(paths, { folders: ['~/link/'], ports: [5432, 80], toolchains: [' RustUp'], lan: true })
  await lend(paths, { folders: [at('code')], readOnly: true, ports: [80] })
  expect(await readLends(paths)).toEqual({
    folders: [{ path: at('code'), readOnly: true }],
    ports: [80, 5432],
    toolchains: ['rustup'],
    lan: true,
  })
  expect(statSync(paths.lends).mode & 0o777).toBe(0o600)
  rmSync(at('code'), { recursive: true })
  expect(
    await unlend(paths, { folders: [at('code')], ports: [80, 5432], toolchains: ['rustup'], lan: true }),
  ).toEqual(NOTHING)
})

it('refuses bad input whole, naming the cause', async () => {
  const { paths, at, root } = makeMachine({ 'code/a': '' })
  stubHome(root)
  const refusals = [
    [{}, 'Name a folder'],
    [{ folders: [''] }, 'empty'],
    [{ folders: [at('code'), at('typo')] }, 'There is no folder'],
    [{ folders: [at('code/a')] }, 'not a folder'],
    [{ folders: [paths.root] }, 'PADDOCK_HOME'],
    [{ ports: [80, 70_000] }, '70000 is not a port'],
    [{ ports: [80], readOnly: true }, '--read-only'],
    [{ toolchains: ['asdf'] }, 'nvm, rustup'],
    [{ toolchains: ['nvm'] }, 'not found'],
  ]
  for (const [change, cause] of refusals) await expect(lend(paths, change)).rejects.toThrow(cause)
  expect(await readLends(paths)).toEqual(NOTHING)
  await lend(paths, { folders: [root] })
  await expect(unlend(paths, { folders: [at('code')] })).rejects.toThrow(`Name one of: ${root}`)
})

it('loses nothing to writers that run at once', async () => {
  const { paths } = makeMachine()
  const ports = Array.from({ length: 10 }, (_, index) => 3000 + index)
  await Promise.all(ports.map((port) => lend(paths, { ports: [port] })))
  expect((await readLends(paths)).ports).toEqual(ports)
})

it('reads a file saved with a BOM and CRLF, and never writes over a damaged one', async () => {
  const { paths } = makeMachine()
  writeFileSync(paths.lends, '\uFEFF{\r\n"ports": [80]}\r\n')
  expect((await readLends(paths)).ports).toEqual([80])
  writeFileSync(paths.lends, '{"ports": [')
  await expect(lend(paths, { lan: true })).rejects.toThrow('damaged')
  expect(readFileSync(paths.lends, 'utf8')).toBe('{"ports": [')
})

it('reports each change to a watcher', async () => {
  const { paths } = makeMachine()
  let changes = 0
  onTestFinished(watchLends(paths, () => (changes += 1)))
  for (const port of [1, 2]) {
    const before = changes
    await lend(paths, { ports: [port] })
    await expect.poll(() => changes, { timeout: 10_000 }).toBeGreaterThan(before)
  }
})
