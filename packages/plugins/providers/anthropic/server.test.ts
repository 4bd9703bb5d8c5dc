import { describeHttpProvider } from '@paddock/plugin-kit/conformance/provider'
import { answerJson, MODEL, post, relay, startFakeApi } from '@paddock/plugin-kit/conformance/provider-rig'
import { expect, it } from 'vitest'
import { manifest } from './manifest'
import plugin from './server'

const provider = plugin.create({ fetch })
const { signal } = new AbortController()

describeHttpProvider(manifest, plugin)

it('lists every page of models', async () => {
  const pages: Record<string, object> = {
    '/v1/models?limit=1000': { data: [{ id: 'b', display_name: 'B' }], has_more: true, last_id: 'b' },
    '/v1/models?limit=1000&after_id=b': { data: [{ id: 'a' }], has_more: false, last_id: 'a' },
  }
  const { access, received } = await startFakeApi((response, request) =>
    answerJson(200, pages[request.url])(response, request),
  )
  expect(await provider.listModels(access, signal)).toEqual([{ id: 'a' }, { id: 'b', title: 'B' }])
  expect(received[0]?.headers['anthropic-version']).toBe('2023-06-01')
})

it('gives up on a list that never ends', async () => {
  const { access } = await startFakeApi(answerJson(200, { data: [], has_more: true, last_id: 'a' }))
  await expect(provider.listModels(access, signal)).rejects.toThrow('did not finish')
})

it("counts tokens for free, with the harness's version and betas and no output limit", async () => {
  const { access, received } = await startFakeApi(answerJson(200, { input_tokens: 12 }))
  const url = '/v1/messages/count_tokens?beta=true'
  const headers = { 'anthropic-version': '2023-01-01', 'anthropic-beta': 'a,b' }
  const { response, outcomes } = await relay(provider, post(url, { model: MODEL }, headers), {
    access,
    maxOutputTokens: 10,
  })
  expect(await response.json()).toEqual({ input_tokens: 12 })
  expect(received).toMatchObject([{ url, headers }])
  expect(received[0]?.body).toEqual({ model: MODEL })
  expect(outcomes).toMatchObject([{ usage: { inputTokens: 0, outputTokens: 0 } }])
})
