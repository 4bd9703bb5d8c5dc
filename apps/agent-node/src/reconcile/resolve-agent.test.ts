import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { nodePaths } from '../paths'
import { resolveAgent } from './resolve-agent'

const resolve = (extra: object) =>
  resolveAgent(nodePaths(join(tmpdir(), 'paddock-no-such-home')), {
    id: 'id',
    name: 'a',
    revision: 1,
    wanted: 'running',
    spec: { name: 'a', model: { provider: 'p', name: 'm' }, ...extra },
    modelApi: 'openai-chat',
    localProvider: null,
    gitIdentity: { name: 'a', email: 'owner@example.com' },
    grantedHosts: [],
  })

it('does not run an agent whose spec, from a newer server, holds something that it does not know', async () => {
  expect((await resolve({})).plan.folderIsOwn).toBe(true)
  await expect(resolve({ network: { only_on_weekdays: true } })).rejects.toThrow(
    'does not understand network.only_on_weekdays',
  )
  await expect(resolve({ harness: 'future' })).rejects.toThrow('does not understand the future harness')
})
