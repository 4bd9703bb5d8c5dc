import { once } from 'node:events'
import { type ServerResponse, createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { GATEWAY_HEADER } from '@paddock/contracts/protocol/handshake'
import { expect, it, onTestFinished, vi } from 'vitest'
import { requestPatiently } from './server-http'

/** Answers the nth request with the nth of `replies`, and the rest with the last. */
async function patientCall(...replies: ((response: ServerResponse) => unknown)[]) {
  let attempts = 0
  const server = createServer((_request, response) => void (replies[attempts++] ?? replies.at(-1)!)(response))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const outcome = await requestPatiently({ url, credential: '' }, '/', {
    signal: AbortSignal.timeout(30_000),
  }).then(
    (reply) => reply.statusCode,
    (error) => error.message,
  )
  return { outcome, attempts }
}
const status =
  (code: number, headers = {}) =>
  (response: ServerResponse) =>
    response.writeHead(code, headers).end()

it('waits out a server that is restarting', async () => {
  expect(await patientCall((response) => response.destroy(), status(502), status(503), status(200))).toEqual({
    outcome: 200,
    attempts: 4,
  })
})

it("passes on a provider's own 503", async () => {
  expect(await patientCall(status(503, { [GATEWAY_HEADER]: '1' }))).toEqual({ outcome: 503, attempts: 1 })
})

it('does not repeat a call that a proxy timed out', async () => {
  expect(await patientCall(status(504))).toEqual({
    outcome: expect.stringContaining('proxy_read_timeout'),
    attempts: 1,
  })
})

it('gives up on a call that is cut after a long wait, time and again', async () => {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => void vi.useRealTimers())
  const cutAfterAMinute = (response: ServerResponse) => {
    vi.setSystemTime(Date.now() + 60_000)
    response.destroy()
  }
  expect(await patientCall(cutAfterAMinute)).toEqual({
    outcome: expect.stringContaining('gave up'),
    attempts: 3,
  })
})
