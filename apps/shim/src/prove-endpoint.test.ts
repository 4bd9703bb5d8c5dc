import { createHmac } from 'node:crypto'
import { once } from 'node:events'
import { type ServerResponse, createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, it, onTestFinished } from 'vitest'
import { postOnceProved } from './prove-endpoint'

const KEY = 'the-endpoint-key'
const proofOf = (challenge: string) => createHmac('sha256', KEY).update(challenge).digest('hex')

async function endpoint(prove: (challenge: string, response: ServerResponse) => void) {
  const seen = { bytes: '', connections: 0 }
  const server = createServer(({ url = '' }, response) =>
    url.startsWith('/_paddock/proof') ? prove(url.split('=')[1]!, response) : response.end(),
  ).on('connection', (socket) => {
    seen.connections += 1
    socket.on('data', (chunk) => (seen.bytes += String(chunk)))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const { port } = server.address() as AddressInfo
  return { seen, post: () => postOnceProved({ port, key: KEY }, { body: { text: 'private words' } }) }
}

it('sends each request on the connection that has just given its proof', async () => {
  const { seen, post } = await endpoint((challenge, response) => response.end(`${proofOf(challenge)}\n`))
  expect([(await post()).statusCode, (await post()).statusCode]).toEqual([200, 200])
  expect(seen.connections).toBe(2)
  expect(seen.bytes).toMatch(
    /^(?:GET \/_paddock\/proof.*?POST \/v1\/chat\/completions.*?private words.*?){2}$/s,
  )
})

it('takes no proof twice', async () => {
  let first: string
  const { post } = await endpoint((challenge, response) => response.end((first ??= proofOf(challenge))))
  await post()
  await expect(post()).rejects.toThrow('a wrong HMAC')
})

it.each([
  ['has no proof', (_: string, response: ServerResponse) => response.writeHead(404).end(), 'status 404'],
  [
    'echoes the challenge',
    (challenge: string, response: ServerResponse) => response.end(challenge),
    'a wrong HMAC',
  ],
  [
    'hangs up after its proof',
    (challenge: string, response: ServerResponse) =>
      response.writeHead(200, { connection: 'close' }).end(proofOf(challenge)),
    'closed the connection',
  ],
])('tells nothing to a listener that %s', async (_, prove, why) => {
  const { seen, post } = await endpoint(prove)
  await expect(post()).rejects.toThrow(why)
  expect(seen.bytes).toContain('/_paddock/proof')
  expect(seen.bytes).not.toMatch(/the-endpoint-key|private words/)
})
