import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer as createHttpServer, request } from 'node:http'
import { connect, createServer } from 'node:net'
import { text } from 'node:stream/consumers'
import { lendsSchema } from '@paddock/contracts/lends'
import { expect, it, onTestFinished } from 'vitest'
import { listen } from '../sandbox/test-support/machine'
import { MAX_CONNECTIONS, createEgress } from './create-egress'

const ESTABLISHED = 'HTTP/1.1 200 Connection established\r\n\r\n'
const PATIENCE = { timeout: 10_000 }

async function proxyTo(server, options = {}) {
  const port = await listen(server)
  const rules = { allow: ['app.example.test'], other: 'deny', lends: lendsSchema.parse({ ports: [port] }) }
  const [log, notLent] = [[], []]
  const egress = createEgress({
    rules: () => rules,
    ask: async () => ({ allowed: false }),
    log: (entry) => log.push(entry),
    onNotLent: (problem) => notLent.push(problem.command),
    resolve: async () => ['127.0.0.1'],
    ...options,
  })
  onTestFinished(egress.close)
  const proxyPort = await listen(createServer(egress.accept))
  const send = (bytes: string) => {
    const socket = connect(proxyPort, '127.0.0.1').on('error', () => {})
    socket.write(bytes)
    return socket
  }
  const tunnel = (early = '') => send(`CONNECT app.example.test:${port} HTTP/1.1\r\n\r\n${early}`)
  const plain = (extra = {}) =>
    request({
      host: '127.0.0.1',
      port: proxyPort,
      path: `http://app.example.test:${port}/a?b`,
      agent: false,
      ...extra,
    })
  return { egress, rules, log, notLent, port, send, tunnel, plain }
}

const echo = () => createServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket))

it('tunnels early bytes and a half-closed stream whole, and logs the bytes', async () => {
  const { tunnel, log, port } = await proxyTo(echo())
  const payload = randomBytes(4_000_000).toString('hex')
  expect((await text(tunnel('early').end(payload))) === `${ESTABLISHED}early${payload}`).toBe(true)
  const bytes = payload.length + 5
  await expect
    .poll(() => log, PATIENCE)
    .toEqual([
      { host: 'app.example.test', port, verdict: 'allowed', connections: 1, bytesOut: bytes, bytesIn: bytes },
    ])
})

it('forwards plain HTTP under the judged name, without proxy headers', async () => {
  const { plain, port } = await proxyTo(
    createHttpServer((incoming, response) => {
      response.setHeader('set-cookie', ['a=1', 'b=2'])
      void text(incoming).then((body) =>
        response.end(JSON.stringify({ url: incoming.url, headers: incoming.headers, body })),
      )
    }),
  )
  const outgoing = plain({
    method: 'DELETE',
    headers: { host: 'front.test', 'proxy-authorization': 'x', 'transfer-encoding': 'chunked' },
  })
  const [answer] = await once(outgoing.end('body'), 'response')
  expect(answer.headers['set-cookie']).toEqual(['a=1', 'b=2'])
  expect(JSON.parse(await text(answer))).toEqual({
    url: '/a?b',
    headers: { host: `app.example.test:${port}`, 'transfer-encoding': 'chunked', connection: 'close' },
    body: 'body',
  })
})

it('streams an answer as it comes, and tells the origin when the client leaves', async () => {
  let closed = false
  const { plain } = await proxyTo(
    createHttpServer((_incoming, response) => response.on('close', () => (closed = true)).write('first')),
  )
  const [answer] = await once(plain().end(), 'response')
  expect(String(await once(answer, 'data'))).toBe('first')
  answer.destroy()
  await expect.poll(() => closed, PATIENCE).toBe(true)
})

it.each([
  '',
  'not HTTP\r\n\r\n',
  'HTTP/1.1 099 Low\r\n\r\n',
  'HTTP/1.1 101 Up\r\nUpgrade: x\r\nConnection: upgrade\r\n\r\n',
])('answers 502 when the origin says %j', async (words) => {
  const { plain } = await proxyTo(createServer((socket) => socket.once('data', () => socket.end(words))))
  const [answer] = await once(plain().end(), 'response')
  expect(answer.statusCode).toBe(502)
})

it('reads the rules for each connection, and says how to lend', async () => {
  const { tunnel, rules, notLent, port, log, egress } = await proxyTo(echo())
  expect(await text(tunnel().end())).toBe(ESTABLISHED)
  rules.lends.ports = []
  expect(await text(tunnel())).toMatch(new RegExp(`^HTTP/1.1 403 .*paddock node lend --port ${port}\n$`, 's'))
  expect(notLent).toEqual([`paddock node lend --port ${port}`])
  egress.close()
  expect(new Set(log.map(({ verdict }) => verdict))).toEqual(new Set(['allowed', 'refused']))
})

it("waits for a person's answer, and passes on a denial's reason", async () => {
  const answers = [{ allowed: true }, { allowed: false, reason: 'nobody answered' }]
  const { tunnel, rules } = await proxyTo(echo(), { ask: async () => answers.shift() })
  Object.assign(rules, { allow: [], other: 'ask' })
  expect(await text(tunnel().end('x'))).toBe(`${ESTABLISHED}x`)
  expect(await text(tunnel())).toContain('was not approved (nobody answered)')
})

it('reports a failed lookup and a closed port as failed', async () => {
  const server = echo()
  const lookups = [
    () => Promise.reject(Object.assign(new Error('x'), { code: 'ENOTFOUND' })),
    async () => ['127.0.0.1'],
  ]
  const { tunnel, egress, log } = await proxyTo(server, { resolve: () => lookups.shift()!() })
  server.close()
  expect(await text(tunnel())).toMatch(/502.*ENOTFOUND/s)
  expect(await text(tunnel())).toMatch(/502.*ECONNREFUSED/s)
  egress.close()
  expect(log.map(({ verdict }) => verdict)).toEqual(['failed', 'failed'])
})

it.each([
  'CONNECT a.test',
  'CONNECT a.test:0',
  'CONNECT a.test:70000',
  'CONNECT u@a.test:1',
  'GET /',
  'GET ftp://a.test/',
  '\x16\x03',
])('answers 400 to %j', async (line) => {
  const { send } = await proxyTo(echo())
  expect(await text(send(`${line} HTTP/1.1\r\nConnection: close\r\n\r\n`))).toMatch(/^HTTP\/1.1 400/)
})

it('cuts open connections on close, and logs them at once', async () => {
  const { tunnel, egress, log } = await proxyTo(echo())
  const socket = tunnel()
  await once(socket, 'data')
  await once((socket.write('abc'), socket), 'data')
  egress.close()
  expect(log).toMatchObject([{ bytesOut: 3, bytesIn: 3 }])
  await once(socket, 'close')
})

it('refuses connections past the cap, even those sent down one socket', async () => {
  let asked = 0
  const { send, tunnel, rules } = await proxyTo(echo(), { ask: () => new Promise(() => (asked += 1)) })
  rules.other = 'ask'
  send('GET http://other.test/ HTTP/1.1\r\n\r\n'.repeat(MAX_CONNECTIONS + 10))
  await expect.poll(() => asked, PATIENCE).toBe(MAX_CONNECTIONS)
  expect(await text(tunnel())).toMatch(/^HTTP\/1.1 503/)
})
