import { describe, expect, it } from 'vitest'
import type { Provider } from '../provider'
import { answerJson, MODEL, POLICY, post, relay, startFakeApi } from './provider-rig'
import type { Sample } from './provider-samples'

export function describeAdmission(provider: Provider, sample: Sample): void {
  const call = post(sample.path, sample.body)
  const open = { ...POLICY, providerTools: true }

  describe('admission', () => {
    it('names the model and the output limit that was asked for', () => {
      const limited = post(sample.path, { ...sample.body, ...sample.withLimit(500) })
      expect(provider.admit(limited, POLICY)).toMatchObject({ model: MODEL, requestedOutputTokens: 500 })
      expect(provider.admit(call, POLICY).requestedOutputTokens).toBeUndefined()
    })

    it.each([
      { method: 'GET' },
      { path: `${sample.version}/files` },
      { path: `${sample.path}/../files` },
      { path: `${sample.path}%2F..%2Ffiles` },
      { path: `${sample.path}/batches` },
      { path: `${sample.path}#` },
      { path: `${sample.path}\n` },
      { path: `//example.com${sample.path}` },
    ])('refuses what is not inference: %j', (change) => {
      expect(() => provider.admit({ ...call, ...change }, POLICY)).toThrow('only inference calls')
    })

    it.each(['', '{', '[]', 'null', '"text"'])('refuses the body %j', (body) => {
      expect(() => provider.admit({ ...call, body }, POLICY)).toThrow('not a JSON object')
    })

    it('refuses a body nested deep enough to overflow the stack', () => {
      const body = `{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`
      expect(() => provider.admit({ ...call, body }, POLICY)).toThrow('levels deep')
    })

    it('refuses a model outside the policy, and names the one inside it', () => {
      expect(() => provider.admit(call, { ...POLICY, models: ['other'] })).toThrow(/"model-1".*Use other/)
    })

    it('refuses an image given by URL unless provider tools are allowed', () => {
      const remote = post(sample.path, { ...sample.body, ...sample.withImage('https://example.com/a.png') })
      expect(() => provider.admit(remote, POLICY)).toThrow('provider_tools = true')
      expect(provider.admit(remote, open).model).toBe(MODEL)
    })

    it("strips the provider's own tools unless they are allowed", async () => {
      const { access, received } = await startFakeApi(answerJson(200, sample.reply))
      const tools = [sample.providerTool, sample.clientTool]
      const withTools = post(sample.path, { ...sample.body, tools })
      await relay(provider, withTools, { access })
      await relay(provider, withTools, { access, policy: open })
      expect(received.map(({ body }) => body.tools)).toEqual([[sample.clientTool], tools])
    })
  })
}
