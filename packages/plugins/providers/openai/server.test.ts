import { describeHttpProvider } from '@paddock/plugin-kit/conformance/provider'
import { answerJson, startFakeApi } from '@paddock/plugin-kit/conformance/provider-rig'
import { expect, it } from 'vitest'
import { manifest } from './manifest'
import plugin from './server'

const provider = plugin.create({ fetch })
const { signal } = new AbortController()

describeHttpProvider(manifest, plugin)

it('lists models in natural order', async () => {
  const { access, received } = await startFakeApi(answerJson(200, { data: [{ id: 'm-10' }, { id: 'm-9' }] }))
  expect(await provider.listModels(access, signal)).toEqual([{ id: 'm-9' }, { id: 'm-10' }])
  expect(received).toMatchObject([{ url: '/v1/models' }])
})

it('tells an empty account from a rate limit', async () => {
  const { access } = await startFakeApi(answerJson(429, { error: { code: 'insufficient_quota' } }))
  await expect(provider.listModels(access, signal)).rejects.toThrow('out of credit')
})
