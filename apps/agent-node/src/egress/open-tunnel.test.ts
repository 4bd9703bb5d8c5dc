import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { Agent, type IncomingMessage, request } from 'node:http'
import { connect, createServer } from 'node:net'
import { buffer, text } from 'node:stream/consumers'
import { connect as connectTls } from 'node:tls'
import { gzipSync } from 'node:zlib'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { WebSocket, WebSocketServer } from 'ws'
import { startGitServer } from '../../../../e2e/support/git-server'
import { missing } from '../../../../e2e/support/programs'
import { listen, makeMachine } from '../sandbox/test-support/machine'
import { trusted } from '../secrets/test-support/trusting-tls'

vi.mock('node:tls', async (original) =>
  (await import('../secrets/test-support/trusting-tls')).trustingTls(await original()),
)

const VALUE = 'tok_9f8e7d6c5b4a39281706/real+$&value'
const STARS = '*'.repeat(VALUE.length)
const NAME = 'api.example.test'
const PATIENCE = { timeout: 10_000 }

type RequestOptions = { method?: string; headers?: Record<string, string | undefined> }

async function setUp({ isTrusted = true } = {}) {
  const host = await startGitServer(VALUE)
  onTestFinished(() => host.close())
  if (isTrusted) trusted.push(host.cert)
  const { agent, vault, paths } = makeMachine()
  vault.secrets = [
    { name: 'token', version: 1, hosts: [NAME], value: VALUE },
    { name: 'other', version: 1, hosts: ['other.example.test', `${NAME}:1`], value: 'the-other-value' },
  ]
  const { openEgress, log } = await agent(
    { env: { T: '${secret:token}', O: '${secret:other}' } },
    { ports: [host.port] },
  )
  const { egress, env } = await openEgress()
  const proxyPort = await listen(createServer(egress.accept))
  const ca = readFileSync(paths.authority, 'utf8')
  const site = `${NAME}:${host.port}`

  async function tunnel() {
    const socket = connect(proxyPort, '127.0.0.1').on('error', () => {})
    socket.write(`CONNECT ${site} HTTP/1.1\r\n\r\n`)
    await once(socket, 'data')
    return connectTls({ socket, servername: NAME, ca, ALPNProtocols: ['h2', 'http/1.1'] }).on(
      'error',
      () => {},
    )
  }
  const socket = await tunnel()
  const keptAlive = Object.assign(new Agent({ keepAlive: true, maxSockets: 1 }), {
    createConnection: () => socket,
  })
  const start = (path: string, { headers, ...options }: RequestOptions = {}) =>
    request({ agent: keptAlive, path, headers: { host: site, authorization: env.T, ...headers }, ...options })
  async function send(path: string, options?: RequestOptions, body?: string) {
    const [answer] = (await once(start(path, options).end(body), 'response')) as [IncomingMessage]
    return { status: answer.statusCode, headers: answer.headers, body: await text(answer) }
  }
  const seen = () => host.requests.at(-1)!
  return { host, vault, egress, env, log, site, socket, tunnel, start, send, seen }
}

describe.skipIf(missing('openssl'))('a connection to a bound host', () => {
  it("swaps only that host's secret, only in headers, and masks the echo", async () => {
    const { send, seen, env, socket, host } = await setUp()
    const { headers, body } = await send(`/echo?${env.T}`, {
      headers: { 'x-other': env.O, range: 'bytes=0-3' },
    })
    expect(seen()).toMatchObject({
      url: `/echo?${env.T}`,
      headers: { authorization: VALUE, 'x-other': env.O },
    })
    expect(seen().headers.range).toBeUndefined()
    expect([headers['x-echo'], JSON.parse(body).authorization]).toEqual([STARS, STARS])
    expect(socket.alpnProtocol).toBe('http/1.1')

    const basic = await send('/echo', { headers: { authorization: `Basic ${btoa(`me:${env.T}`)}` } })
    expect(seen().headers.authorization).toBe(`Basic ${btoa(`me:${VALUE}`)}`)
    expect(JSON.parse(basic.body).authorization).toMatch(/^Basic \*+$/)
    expect(host.openConnections()).toBe(1)
  })

  it('refuses TRACE and a request for another site, and follows no redirect', async () => {
    const { send, host, site } = await setUp()
    for (const [path, options] of [
      ['/echo', { method: 'TRACE' }],
      ['/echo', { headers: { host: `other.example.test:${host.port}` } }],
      ['/echo', { headers: { host: `${NAME}:1` } }],
      [`https://other.example.test:${host.port}/echo`, {}],
    ] as const)
      expect((await send(path, options)).status).toBe(403)
    expect(host.requests).toEqual([])
    host.routes['/moved'] = (_request, response) => response.writeHead(302, { location: '/echo' }).end()
    expect((await send(`https://${site}/moved`)).status).toBe(302)
    expect(host.requests.map(({ url }) => url)).toEqual(['/moved'])
  })

  it('sends nothing to a host whose certificate does not pass', async () => {
    const { send, host, vault } = await setUp({ isTrusted: false })
    expect(await send('/echo')).toMatchObject({
      status: 502,
      body: expect.stringContaining('NODE_EXTRA_CA_CERTS'),
    })
    expect([host.requests, vault.uses]).toEqual([[], []])
  })

  it('masks a reply that is compressed unasked, and refuses a coding that it cannot read', async () => {
    const { send, host } = await setUp()
    host.routes['/packed'] = ({ url }, response) =>
      response.setHeader('content-encoding', url!.split('?')[1]!).end(gzipSync(`<${VALUE}>`))
    expect((await send('/packed?gzip')).body).toBe(`<${STARS}>`)
    expect((await send('/packed?future')).status).toBe(502)
  })

  it('waits for 100 Continue, streams both ways, and logs the bytes', async () => {
    const { start, host, egress, log } = await setUp()
    host.routes['/mirror'] = (incoming, response) => void incoming.pipe(response)
    const outgoing = start('/mirror', { method: 'POST', headers: { expect: '100-continue' } })
    await once(outgoing, 'continue')
    outgoing.write('data: first\n\n')
    const [answer] = await once(outgoing, 'response')
    await once(answer, 'readable')
    expect(String(answer.read())).toBe('data: first\n\n')
    const payload = randomBytes(8_000_000)
    outgoing.end(payload)
    expect((await buffer(answer)).equals(payload)).toBe(true)
    egress.close()
    expect(Math.min(log[0]!.bytesOut, log[0]!.bytesIn)).toBeGreaterThan(payload.length)
  })

  it('connects again when the host has closed an idle connection', async () => {
    const { send, host } = await setUp()
    host.routes['/last'] = (_request, response) => response.setHeader('connection', 'close').end()
    await send('/last')
    expect((await send('/echo')).status).toBe(200)
    host.server.closeIdleConnections()
    await expect.poll(host.openConnections, PATIENCE).toBe(0)
    expect((await send('/echo')).status).toBe(200)
  })

  it('follows a new value and a lost host on a connection that stays open', async () => {
    const { send, seen, vault, env, host } = await setUp()
    await send('/echo')
    vault.secrets[0] = { ...vault.secrets[0]!, version: 2, value: 'the-second-value' }
    host.routes['/old'] = (_request, response) => response.end(VALUE)
    expect((await send('/old')).body).toBe(STARS)
    expect(seen().headers.authorization).toBe('the-second-value')
    await send('/echo')
    expect(vault.releases).toBe(2)

    vault.secrets[0] = { ...vault.secrets[0]!, version: 3, value: 'two\nlines' }
    expect(await send('/echo')).toMatchObject({ status: 400, body: expect.stringContaining('line break') })
    vault.secrets[0] = { ...vault.secrets[0]!, version: 4, hosts: ['other.example.test'] }
    await send('/echo')
    expect(seen().headers.authorization).toBe(env.T)
  })

  it("carries a WebSocket, masks its messages, and passes on the host's refusal of one", async () => {
    const { host, tunnel, site, env } = await setUp()
    const verifyClient = ({ req }) => req.headers.authorization === VALUE
    new WebSocketServer({ server: host.server, verifyClient, perMessageDeflate: true }).on(
      'connection',
      (peer) => {
        peer.send(`<${VALUE.slice(0, 9)}`, { fin: false })
        peer.ping()
        peer.send(`${VALUE.slice(9)}>`)
        peer.on('message', (data) => peer.send(data))
      },
    )
    async function open(authorization?: string) {
      const socket = await tunnel()
      return new WebSocket(`ws://${site}`, { createConnection: () => socket, headers: { authorization } })
    }
    const client = await open(env.T)
    expect(String((await once(client, 'message'))[0])).toBe(`<${STARS}>`)
    const payload = randomBytes(300_000)
    client.send(payload)
    expect((await once(client, 'message'))[0].equals(payload)).toBe(true)
    await expect(once(await open('wrong'), 'open')).rejects.toThrow('401')
  })

  it('cuts every connection when it is closed, and reports every use', async () => {
    const { send, start, tunnel, host, egress, vault, socket } = await setUp()
    await send('/echo')
    await send('/echo')
    expect(vault.uses).toMatchObject([{ requests: 1 }])
    const [held] = await once(start('/hold').end(), 'response')
    held.on('error', () => {}).resume()
    const idle = await tunnel()
    await once(idle.resume(), 'secureConnect')
    expect(host.openConnections()).toBe(2)
    egress.close()
    await expect
      .poll(() => [host.openConnections(), socket.destroyed, idle.destroyed], PATIENCE)
      .toEqual([0, true, true])
    expect(vault.uses).toMatchObject([{ requests: 1 }, { requests: 2 }])
  })
})

it.skipIf(missing('bwrap'))(
  'lets another protocol through to a bound port, whoever speaks first',
  async () => {
    const greeter = await listen(createServer((socket) => socket.end('speaks first ')))
    const mirror = await listen(createServer((socket) => socket.once('data', (data) => socket.end(data))))
    const { agent, vault } = makeMachine()
    vault.secrets = [
      { name: 'token', version: 1, hosts: [`localhost:${greeter}`, `localhost:${mirror}`], value: VALUE },
    ]
    const { run } = await agent({ env: { T: '${secret:token}' } }, { ports: [greeter, mirror] })
    expect(
      await run(
        `cat </dev/tcp/localhost/${greeter}; exec 3<>/dev/tcp/localhost/${mirror}; echo "AUTH $T" >&3; cat <&3`,
      ),
    ).toMatch(/^speaks first AUTH paddock-secret-/)
  },
)
