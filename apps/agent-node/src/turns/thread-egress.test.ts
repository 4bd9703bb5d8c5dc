import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { text } from 'node:stream/consumers'
import { agentSpecSchema } from '@paddock/contracts/agent-spec'
import { lendsSchema } from '@paddock/contracts/lends'
import { expect, it, onTestFinished, vi } from 'vitest'
import { listen } from '../sandbox/test-support/machine'
import { allowedHosts, createThreadEgress } from './thread-egress'

function makeAgent(id: string, port: number, manifest = {}) {
  const network = { allow: [`localhost:${port}`], other: 'deny' }
  return {
    desired: { id, revision: 1, grantedHosts: [] },
    spec: agentSpecSchema.parse({ name: id, model: { provider: 'p', name: 'm' }, network }),
    lends: lendsSchema.parse({ ports: [port] }),
    harness: { manifest },
  }
}

it("allows the ports that a harness needs, and its maker's hosts only on a subscription", () => {
  const agent = makeAgent('a', 4000, {
    needs: [{ kind: 'port', port: 5000 }, { kind: 'lan' }],
    subscription: { hosts: ['maker.example'] },
  })
  expect(allowedHosts(agent)).toEqual(['localhost:4000', 'localhost:5000'])
  agent.desired.subscription = true
  expect(allowedHosts(agent)).toEqual(['localhost:4000', 'localhost:5000', 'maker.example'])
})

it("cuts off all an agent's threads after a burst across them, with no server, until its next revision", async () => {
  const site = await listen(createServer((socket) => socket.pipe(socket)))
  const pauses: object[] = []
  const outbox = { append: (event) => event.kind === 'pause' && pauses.push(event) }
  const keyring = { mask: { fields: (entry) => entry } }
  async function thread(agent) {
    const egress = createThreadEgress({ agent: () => agent, turn: () => null }, outbox, keyring)
    onTestFinished(egress.close)
    const door = await listen(createServer(egress.accept))
    return (target: string) => {
      const socket = connect(door, '127.0.0.1').setEncoding('utf8')
      socket.write(`CONNECT ${target} HTTP/1.1\r\n\r\n`)
      return socket
    }
  }
  const agent = makeAgent('scanner', site)
  const [one, two, other] = await Promise.all([
    thread(agent),
    thread(agent),
    thread(makeAgent('other', site)),
  ])
  const reach = async (dial) => (await once(dial(`localhost:${site}`), 'data'))[0]

  const open = two(`localhost:${site}`)
  await once(open, 'data')
  const cut = once(open, 'close')
  await Promise.all(Array.from({ length: 50 }, (_, n) => text((n % 2 ? one : two)(`host-${n}.invalid:443`))))
  await cut
  expect(await reach(one)).toContain('403')
  expect(await text((await thread(agent))(`localhost:${site}`))).toContain('The agent is paused')
  expect(await reach(other)).toContain('200')
  const pause = { kind: 'pause', agentId: 'scanner', reason: expect.stringContaining('50 different hosts') }
  expect(pauses).toEqual([pause])

  const later = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 60_001)
  await reach(one)
  later.mockRestore()
  expect(pauses).toEqual([pause, pause])

  agent.desired.revision += 2
  expect(await reach(one)).toContain('200')
})
