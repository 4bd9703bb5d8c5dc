import type { Caps } from '@paddock/contracts/budget'
import { ask, send } from '../support/api'
import { enrolBareNode } from '../support/bare-node'
import { MODEL_KEY, MODEL_NAME, serve } from '../support/model'
import { descendantsOf } from '../support/processes'
import { tryWebSocket } from '../support/sockets'
import type { Stack } from '../support/stack'
import { waitFor } from '../support/wait'
import { type Result, compare, median, timed } from './measure'

const THREADS = 8

/** The same call through the gateway, under an agent's, a member's and the team's caps, and under none. */
export async function budgetChecks(stack: Stack, database: string): Promise<Result> {
  const { api } = stack
  const { credential } = await enrolBareNode(stack.url, api, 'bare')
  const messages = Array.from({ length: 101 }, (_, index) => ({
    role: index % 2 ? 'assistant' : 'user',
    content: `${'word '.repeat(200)}\nsay done`,
  }))
  const body = JSON.stringify({ model: MODEL_NAME, max_tokens: 128_000, stream: true, messages })
  const call = (root: string, key: string) =>
    timed(async () => {
      const response = await fetch(`${root}/v1/messages`, {
        method: 'POST',
        headers: { authorization: `Bearer ${key}` },
        body,
      })
      if (!(await response.text()).includes('message_stop'))
        throw new Error(`The call failed with ${response.status}.`)
    })

  async function throughGateway(name: string, caps: Caps | undefined) {
    const spec = { name, node: 'bare', model: { provider: 'model', name: MODEL_NAME }, budget: caps }
    await api.agents.save.mutate({ from: { spec } })
    const { turn } = await send(api, name, 'work')
    return async () => {
      for (const whose of ['team', 'members'] as const)
        await api.budgets.set.mutate({ for: whose, caps: caps ?? null })
      return call(`${stack.url}/api/node/gateway/${turn}`, credential)
    }
  }
  const [capped, uncapped] = [
    await throughGateway('capped', { day: 1e6, month: 1e7 }),
    await throughGateway('uncapped', undefined),
  ]
  stack.model.settings.streamMs = 1000
  const { baseline, subject } = await compare(15, uncapped, capped)
  const direct = median([
    await call(stack.model.url, MODEL_KEY),
    await call(stack.model.url, MODEL_KEY),
    await call(stack.model.url, MODEL_KEY),
  ])
  stack.model.settings.streamMs = 0
  await uncapped()
  const detail = `${subject.toFixed(0)} ms against ${baseline.toFixed(0)} ms under no cap; ${direct.toFixed(0)} ms with no gateway at all`
  return { measure: `Budget checks, ${database}`, value: subject / baseline, unit: 'x', target: 1.05, detail }
}

/** From the request until the turns have ended, the connections have closed and no process is left. */
export async function emergencyStop(stack: Stack): Promise<Result> {
  let connections = 0
  const endless = await serve((_request, response) => {
    connections += 1
    response.once('close', () => (connections -= 1)).write('and so on')
  })
  await stack.node.run(['node', 'lend', '--port', String(endless.port)])
  await stack.addAgent('runaway', {
    tools: { approve: 'auto' },
    network: { allow: [`localhost:${endless.port}`] },
  })
  const target = { kind: 'team' } as const
  const times: number[] = []
  for (let round = 0; round < 5; round += 1) {
    await ask(stack.api, 'runaway', 'say ready')
    for (let count = 0; count < THREADS; count += 1)
      await send(stack.api, 'runaway', `$ curl -sN --noproxy '' http://localhost:${endless.port}`)
    await waitFor('the connections', () => connections === THREADS)
    const quiet = () =>
      waitFor('all to end', () => connections === 0 && descendantsOf(stack.node.process.pid).length === 0)
    times.push(await timed(() => Promise.all([stack.api.halts.set.mutate({ target }), quiet()])))
    await stack.api.halts.lift.mutate({ target })
  }
  endless.stop()
  const detail = `the slowest of 5, with ${THREADS} turns at work; the median is ${median(times).toFixed(0)} ms`
  return { measure: 'Emergency stop of a team', value: Math.max(...times), unit: ' ms', target: 1000, detail }
}

/** From the request until their socket has closed, their token fails and their node's daemon has exited. */
export async function removal(stack: Stack): Promise<Result> {
  const { api, email, token } = await stack.addMember('leaver')
  const node = await stack.addNode('theirs', { owner: api })
  const script = stack.clientsFor((await api.tokens.create.mutate({ name: 'script', scope: 'read' })).token)
  const socket = tryWebSocket(`${stack.url}/api/trpc`, { authorization: `Bearer ${token}` })
  await socket.status
  const value = await timed(async () => {
    await stack.api.members.remove.mutate({ email })
    await Promise.all([
      socket.closed,
      node.process.done,
      waitFor('the token to fail', async () => (await script.fetch('/api/trpc/account.me')).status === 401),
    ])
  })
  return {
    measure: 'Removing a member',
    value,
    unit: ' ms',
    target: 5000,
    detail: 'until their socket, token and node are gone',
  }
}
