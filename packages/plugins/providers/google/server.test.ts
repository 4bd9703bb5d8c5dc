import { describeHttpProvider } from '@paddock/plugin-kit/conformance/provider'
import { answerJson, post, startFakeApi } from '@paddock/plugin-kit/conformance/provider-rig'
import { expect, it } from 'vitest'
import { manifest } from './manifest'
import plugin from './server'

const provider = plugin.create({ fetch })
const { signal } = new AbortController()

describeHttpProvider(manifest, plugin)

it('lists every page of the models that can chat', async () => {
  const model = (id: string, method: string) => ({
    name: `models/${id}`,
    supportedGenerationMethods: [method],
  })
  const pages: Record<string, object> = {
    '/v1beta/models?pageSize=1000': { models: [model('b', 'generateContent')], nextPageToken: 'x=' },
    '/v1beta/models?pageSize=1000&pageToken=x%3D': {
      models: [model('a', 'generateContent'), model('c', 'embedContent')],
    },
  }
  const { access } = await startFakeApi((response, request) =>
    answerJson(200, pages[request.url])(response, request),
  )
  expect(await provider.listModels(access, signal)).toEqual([{ id: 'a' }, { id: 'b' }])
})

it("takes a spec that spells the model as Google's list does", () => {
  const policy = { models: ['models/m'], providerTools: false }
  expect(provider.admit(post('/v1beta/models/m:countTokens', {}), policy).model).toBe('models/m')
})
