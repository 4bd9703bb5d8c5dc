import { describe, expect, it } from 'vitest'
import type { Provider } from '../provider'
import { type JsonObject, objectOf } from '../wire/json'
import { NO_TOKENS } from '../wire/token-counts'
import { type Answer, answerJson, answerPage, KEY, post, relay, startFakeApi } from './provider-rig'
import type { Sample } from './provider-samples'

export function describeFailures(provider: Provider, sample: Sample): void {
  const call = post(sample.path, sample.body)

  async function fail(answer: Answer): Promise<{ response: Response; error: JsonObject }> {
    const { access, received } = await startFakeApi(answer)
    const { response, outcomes } = await relay(provider, call, { access })
    expect(received).toHaveLength(1)
    expect(outcomes).toMatchObject([{ usage: null }])
    return { response, error: await errorOf(response) }
  }

  describe('failures', () => {
    it('explains a wrong key', async () => {
      const { response, error } = await fail(answerJson(...sample.wrongKey))
      expect(response.status).toBe(sample.wrongKey[0])
      expect(error.message).toMatch(/"work" refused its API key.*paddock provider edit.*It said: /)
    })

    it('explains an unknown model', async () => {
      const { response, error } = await fail(answerJson(404, sample.unknownModel))
      expect(response.status).toBe(404)
      expect(error.message).toMatch(/no model "model-1".*paddock provider models work/)
    })

    it('keeps the words and codes of a context overflow', async () => {
      const { response, error } = await fail(answerJson(400, sample.overflow))
      const { message, ...codes } = sample.overflow.error
      expect(response.status).toBe(400)
      expect(error).toMatchObject(codes)
      expect(error.message).toContain(message)
    })

    it.each([
      [429, 'rate limit'],
      [529, 'Try again'],
    ])('keeps status %i and its delay, so that the harness retries', async (status, words) => {
      const { response, error } = await fail(answerJson(status, {}, { 'retry-after': '7' }))
      expect([response.status, response.headers.get('retry-after')]).toEqual([status, '7'])
      expect(error.message).toContain(words)
    })

    it.each([
      `Bad key ${KEY}`,
      JSON.stringify({ error: { message: 'Bad key', param: KEY } }),
      JSON.stringify({ error: { message: KEY } }).replace('/', '\\/'),
      JSON.stringify({ error: { message: KEY } }).replace('sk-', '\\u0073k-'),
    ])('masks the key in the error %s', async (body) => {
      const { error } = await fail((response) => response.writeHead(400).end(body))
      expect(JSON.stringify(error)).toContain('[redacted]')
      expect(JSON.stringify(error)).not.toContain(KEY.slice(-12))
    })

    it('follows no redirect', async () => {
      const { response, error } = await fail(answerJson(307, {}, { location: `/moved?key=${KEY}` }))
      expect([response.status, response.headers.get('location')]).toEqual([502, null])
      expect(error.message).toContain('redirect to /moved?key=[redacted]')
    })

    it.each([200, 404])('blames the URL for a web page with status %i', async (status) => {
      const { response, error } = await fail(answerPage(status))
      expect(response.ok).toBe(false)
      expect(error.message).toContain('The URL of provider "work" is wrong')
    })

    it.each([
      [{}, 502, 'nothing is listening there'],
      [{ baseUrl: 'localhost:1' }, 400, 'must start with http'],
      [{ key: `${KEY}\n${KEY}` }, 400, 'line break'],
    ])(
      'explains a call that was never sent, and knows that it used nothing: %j',
      async (change, status, words) => {
        const { access, stop } = await startFakeApi(answerJson(200, {}))
        await stop()
        const { response, outcomes } = await relay(provider, call, { access: { ...access, ...change } })
        expect(response.status).toBe(status)
        expect((await errorOf(response)).message).toContain(words)
        expect(outcomes).toMatchObject([{ status: 0, usage: NO_TOKENS }])
      },
    )

    it('does not know what a call used when the provider hangs up on it', async () => {
      const { access } = await startFakeApi((response) => void response.destroy())
      expect((await relay(provider, call, { access })).outcomes).toMatchObject([{ status: 0, usage: null }])
    })

    it('settles a call that is aborted before its answer', async () => {
      const controller = new AbortController()
      const { access } = await startFakeApi(() => controller.abort())
      const { response, outcomes } = await relay(provider, call, { access, signal: controller.signal })
      expect((await errorOf(response)).message).toContain('was stopped')
      expect(outcomes).toMatchObject([{ status: 0, usage: null }])
    })
  })
}

async function errorOf(response: Response): Promise<JsonObject> {
  return objectOf(objectOf(await response.json()).error)
}
