import { writeFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { writeIdentity } from '../link/identity'
import { makeMachine } from '../sandbox/test-support/machine'
import { holdsTooMuch, isOutdated } from '../turns/launch-settings'
import { resolveAgent } from './resolve-agent'

async function setUp(...lent: string[]) {
  const { paths, at, folders } = makeMachine({ 'code/vendor/a': '', 'notes/a': '' })
  await writeIdentity(paths, {
    id: 'n',
    name: 'laptop',
    credential: 'c',
    url: 'http://localhost',
    own: false,
  })
  writeFileSync(paths.lends, JSON.stringify({ folders: folders(...lent) }))
  const resolve = (extra: object, desired: object = {}) =>
    resolveAgent(paths, {
      id: 'id',
      name: 'a',
      revision: 1,
      wanted: 'running',
      spec: { name: 'a', model: { provider: 'p', name: 'm' }, ...extra },
      modelApi: 'openai-chat',
      localProvider: null,
      gitIdentity: { name: 'a', email: 'owner@example.com' },
      grantedHosts: [],
      ...desired,
    })
  return { resolve, at }
}

it('does not run an agent whose spec, from a newer server, holds something that it does not know', async () => {
  const { resolve } = await setUp()
  expect((await resolve({})).plan.folderIsOwn).toBe(true)
  await expect(resolve({ network: { only_on_weekdays: true } })).rejects.toThrow(
    'does not understand network.only_on_weekdays',
  )
  await expect(resolve({ harness: 'future' })).rejects.toThrow('does not understand the future harness')
})

it("lends an agent only its owner's folders, and says how to share another", async () => {
  const { resolve, at } = await setUp('code', 'code/vendor:ro', 'notes')
  const rights = { folders: [at('code')] }
  expect((await resolve({ folder: at('code') }, rights)).plan.mounts).toEqual([
    { source: at('code'), access: 'write' },
    { source: at('code/vendor'), access: 'read' },
  ])
  await expect(resolve({ files: { read: [at('notes/a')] } }, rights)).rejects.toThrow(
    `paddock node share laptop --folder '${at('notes')}' --with owner@example.com`,
  )
  await expect(resolve({ folder: at('code/vendor') }, { folders: [] })).rejects.toThrow('paddock node share')
  await expect(resolve({ folder: at('.') }, rights)).rejects.toThrow('paddock node lend')
})

it('takes a folder that is unshared inside a read-only one for one that was taken back', async () => {
  const { resolve, at } = await setUp('code:ro', 'code/vendor')
  const spec = { folder: at('code') }
  expect(holdsTooMuch(await resolve(spec), await resolve(spec, { folders: [at('code')] }))).toBe(true)
})

it('refuses a secret that it was not given, and a git token with no host', async () => {
  const { resolve } = await setUp()
  await expect(resolve({ env: { A: '${secret:gone}' } })).rejects.toThrow('env.A names the secret gone')
  const secrets = [{ name: 'key', version: 1, hosts: [] }]
  await expect(resolve({ git: { token: '${secret:key}' } }, { secrets })).rejects.toThrow('--host HOST')
})

it('restarts a sandbox for a new readable value, and ends it when the value may no longer be read', async () => {
  const { resolve } = await setUp()
  const withKey = async (version: number, ...hosts: string[]) => ({
    ...(await resolve({ env: { A: '${secret:key}' } }, { secrets: [{ name: 'key', version, hosts }] })),
    installed: { folder: '', node: process.execPath },
  })
  const [readable, renewed, bound] = [await withKey(1), await withKey(2), await withKey(3, 'example.com')]
  expect([isOutdated(readable, renewed), holdsTooMuch(readable, renewed)]).toEqual([true, false])
  expect(holdsTooMuch(renewed, bound)).toBe(true)
  expect(isOutdated(bound, await withKey(4, 'example.org'))).toBe(false)
})
