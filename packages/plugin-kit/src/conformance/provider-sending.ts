import { describe, expect, it } from 'vitest'
import type { Provider } from '../provider'
import { answerJson, KEY, MODEL, post, relay, startFakeApi } from './provider-rig'
import type { Sample } from './provider-samples'

export function describeSending(provider: Provider, sample: Sample): void {
  const call = post(sample.path, sample.body)

  describe('sending', () => {
    it("adds the real key, and drops the harness's credentials and unknown parameters", async () => {
      const { access, received } = await startFakeApi(answerJson(200, sample.reply))
      const names = ['authorization', 'x-api-key', 'x-goog-api-key', 'cookie', 'openai-organization']
      const headers = Object.fromEntries(names.map((name) => [name, 'placeholder']))
      const spaced = { ...access, key: ` ${KEY}\r\n` }
      await relay(provider, post(`${sample.path}?key=placeholder`, sample.body, headers), { access: spaced })
      expect(received).toMatchObject([{ url: sample.path }])
      expect(received[0]?.body).toEqual(sample.body)
      expect([KEY, `Bearer ${KEY}`]).toContain(received[0]?.headers[sample.keyHeader])
      expect(JSON.stringify(received)).not.toContain('placeholder')
    })

    it.each(['/', sample.version, `${sample.version}/ `, sample.path])(
      'takes a URL ending in %j',
      async (end) => {
        const { access, received } = await startFakeApi(answerJson(200, sample.reply))
        for (const prefix of ['', '/team/llm']) {
          await relay(provider, call, { access: { ...access, baseUrl: access.baseUrl + prefix + end } })
        }
        expect(received.map(({ url }) => url)).toEqual([sample.path, `/team/llm${sample.path}`])
      },
    )

    it.each([
      [128_000, 2000],
      [500, 500],
    ])('turns a limit of %i into %i under a cap of 2000', async (asked, sent) => {
      const { access, received } = await startFakeApi(answerJson(200, sample.reply))
      const limited = post(sample.path, { ...sample.body, ...sample.withLimit(asked) })
      await relay(provider, limited, { access, maxOutputTokens: 2000 })
      expect(received[0]?.body).toEqual({ ...sample.body, ...sample.withLimit(sent) })
    })

    it.each([{}, sample.withLimit(-1)])('sets the cap on a call with no limit: %j', async (limit) => {
      const { access, received } = await startFakeApi(answerJson(200, sample.reply))
      await relay(provider, post(sample.path, { ...sample.body, ...limit }), {
        access,
        maxOutputTokens: 2000,
      })
      expect(JSON.stringify(received[0]?.body)).toMatch(/"max\w+":2000\b/)
    })

    it('passes the reply on with known headers only, and settles its usage', async () => {
      const headers = { 'set-cookie': 'a=b', 'x-request-id': `for ${KEY}` }
      const { access } = await startFakeApi(answerJson(200, sample.reply, headers))
      const { response, outcomes } = await relay(provider, call, { access })
      expect(await response.json()).toEqual(sample.reply)
      expect(Object.fromEntries(response.headers)).toEqual({
        'content-type': 'application/json',
        'x-request-id': 'for [redacted]',
      })
      expect(outcomes).toMatchObject([{ model: MODEL, status: 200, usage: sample.usage }])
    })

    it('delivers the reply even when its usage cannot be recorded', async () => {
      const { access } = await startFakeApi(answerJson(200, sample.reply))
      const { response } = await relay(provider, call, { access, settle: () => Promise.reject(new Error()) })
      expect(await response.json()).toEqual(sample.reply)
    })
  })
}
