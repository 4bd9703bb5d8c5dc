import { describe, expect, it } from 'vitest'
import type { Provider } from '../provider'
import { answerJson, answerPage, KEY, startFakeApi } from './provider-rig'

export function describeListing(provider: Provider): void {
  const { signal } = new AbortController()

  describe('listing models', () => {
    it.each([
      [
        'a wrong key',
        answerJson(401, { error: { message: KEY } }),
        /refused its API key.*said: \[redacted]$/,
      ],
      ['a web page', answerPage(200), /URL of provider "work" is wrong.*a web page/],
      ['another API', answerJson(200, { status: 'ok' }), /URL of provider "work" is wrong/],
      ['a missing path', answerJson(404, {}), /URL of provider "work" is wrong.*404/],
      ['a redirect', answerJson(302, {}, { location: '/login' }), /redirect to \/login/],
    ])('explains %s', async (_, answer, message) => {
      const { access, received } = await startFakeApi(answer)
      await expect(provider.listModels(access, signal)).rejects.toThrow(message)
      expect(received).toHaveLength(1)
      expect(JSON.stringify(received[0]?.headers)).toContain(KEY)
    })

    it('explains an unreachable host', async () => {
      const { access, stop } = await startFakeApi(answerJson(200, {}))
      await stop()
      await expect(provider.listModels(access, signal)).rejects.toThrow(`reached at ${access.baseUrl}`)
    })
  })
}
