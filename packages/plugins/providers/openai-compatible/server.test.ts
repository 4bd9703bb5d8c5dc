import { describeHttpProvider } from '@paddock/plugin-kit/conformance/provider'
import {
  answerJson,
  KEY,
  MODEL,
  POLICY,
  post,
  startFakeApi,
} from '@paddock/plugin-kit/conformance/provider-rig'
import { expect, it } from 'vitest'
import { manifest } from './manifest'
import plugin from './server'

const provider = plugin.create({ fetch })
const { signal } = new AbortController()

describeHttpProvider(manifest, plugin)

async function startWithPublicList(keyStatus: number) {
  const data = [
    { id: 'a/chat', name: 'Chat', architecture: { output_modalities: ['text'] } },
    { id: 'a/draw', architecture: { output_modalities: ['image'] } },
  ]
  const { access, received } = await startFakeApi((response, request) => {
    const answer = request.url === '/api/v1/models' ? answerJson(200, { data }) : answerJson(keyStatus, {})
    answer(response, request)
  })
  return { access: { ...access, baseUrl: `${access.baseUrl}/api/v1` }, received }
}

it("finds a wrong key behind OpenRouter's public list", async () => {
  const { access, received } = await startWithPublicList(401)
  await expect(provider.listModels(access, signal)).rejects.toThrow('refused its API key')
  expect(received[1]).toMatchObject({ url: '/api/v1/key', headers: { authorization: `Bearer ${KEY}` } })
})

it.each([200, 404])('lists the models that chat when /key answers %i', async (status) => {
  const { access } = await startWithPublicList(status)
  expect(await provider.listModels(access, signal)).toEqual([{ id: 'a/chat', title: 'Chat' }])
})

it('lists an Ollama that has no key and no models', async () => {
  const { access, received } = await startFakeApi(answerJson(200, { object: 'list', data: null }))
  expect(await provider.listModels({ ...access, key: undefined }, signal)).toEqual([])
  expect(received[0]?.headers).not.toHaveProperty('authorization')
})

it('speaks Chat Completions only', () => {
  expect(() => provider.admit(post('/v1/responses', { model: MODEL }), POLICY)).toThrow(
    '/v1/chat/completions',
  )
})
