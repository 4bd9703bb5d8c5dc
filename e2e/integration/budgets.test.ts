import { randomUUID } from 'node:crypto'
import type { AgentSpecInput } from '@paddock/contracts/agent-spec'
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { type Api, ask, ofType, send } from '../support/api'
import { enrolBareNode } from '../support/bare-node'
import { startMailServer } from '../support/mail-server'
import { type Behaviour, startMeteredModel } from '../support/metered-model'
import { MODEL_KEY, MODEL_NAME } from '../support/model'
import { freePort } from '../support/processes'
import { databaseUrlOf, sql } from '../support/services'
import { OWNER, type Stack, type Teammate, cannotRunStack, startStack } from '../support/stack'
import { waitFor } from '../support/wait'

/** In the kept price list at $3 in, $15 out, $0.30 to read the cache and $3.75 to write it. */
const LISTED = 'claude-sonnet-4-5'

describe.skipIf(cannotRunStack())('usage and budgets', () => {
  let stack: Stack
  let mail: Awaited<ReturnType<typeof startMailServer>>
  let metered: Awaited<ReturnType<typeof startMeteredModel>>
  let bare: Awaited<ReturnType<typeof enrolBareNode>>
  let member: Teammate
  const query = (text: string) => sql(databaseUrlOf(stack.server), text)
  const callsOf = async (agent: string) =>
    (await stack.api.usage.calls.query({ agent, limit: 500 })).items.toReversed()
  const spentBy = async (agent: string) => (await stack.api.usage.summary.query({ agent })).total.costUsd!

  beforeAll(async () => {
    ;[mail, metered] = await Promise.all([startMailServer(), startMeteredModel()])
    stack = await startStack({ env: mail.env })
    member = await stack.addMember('member')
    bare = await enrolBareNode(stack.url, stack.api, 'bare')
    await stack.api.providers.add.mutate({
      name: 'metered',
      kind: 'anthropic',
      baseUrl: metered.url,
      key: MODEL_KEY,
    })
  })
  afterEach(async () => {
    for (const whose of ['team', 'members', { member: member.email }] as const)
      await stack.api.budgets.set.mutate({ for: whose, caps: null })
  })
  afterAll(async () => {
    await stack?.close()
    metered?.stop()
    mail?.stop()
  })

  /** An agent on a node with no daemon, so that a test can be its harness at the gateway. */
  async function bareAgent(name: string, spec: Partial<AgentSpecInput> = {}) {
    await stack.api.agents.save.mutate({
      from: { spec: { name, node: 'bare', model: { provider: 'metered', name: LISTED }, ...spec } },
    })
    await stack.api.sharing.set.mutate({ kind: 'agent', name, with: 'team', rights: ['talk'] })
    return async (api: Api = stack.api) => {
      const turn = await send(api, name, 'work')
      async function call(metadata: Behaviour = {}, more: object = {}) {
        const body = JSON.stringify({
          model: spec.model?.name ?? LISTED,
          max_tokens: 128_000,
          stream: true,
          messages: [],
          metadata,
          ...more,
        })
        const response = await stack
          .clientsFor(bare.credential)
          .fetch(`/api/node/gateway/${turn.turn}/v1/messages`, { method: 'POST', body })
        return { status: response.status, text: await response.text().catch(() => 'cut') }
      }
      return { ...turn, call }
    }
  }

  it('prices cached tokens apart, from the list unless the team says otherwise', async () => {
    const { call } = await (await bareAgent('priced'))()
    const messages = [{ role: 'user', content: 'x'.repeat(40_000) }]
    await call({ cached: 0.75, output: 1000 }, { messages })
    await stack.api.prices.set.mutate({
      provider: 'metered',
      model: LISTED,
      input: 1,
      output: 2,
      cacheRead: 0.5,
    })
    await call({ cached: 0.75, output: 1000 }, { messages })
    await stack.api.prices.clear.mutate({ provider: 'metered', model: LISTED })

    const [listed, own] = await callsOf('priced')
    const { cacheReadTokens: read, cacheWriteTokens: written } = listed!
    expect([read > 7000, written > 2000]).toEqual([true, true])
    expect(listed!.costUsd).toBeCloseTo((read * 0.3 + written * 3.75 + 1000 * 15) / 1e6, 8)
    expect(own!.costUsd).toBeCloseTo((read * 0.5 + written * 1 + 1000 * 2) / 1e6, 8)
    expect(await stack.api.prices.list.query()).toContainEqual({
      provider: 'metered',
      model: LISTED,
      source: 'list',
      rates: expect.objectContaining({ input: 3 }),
    })
  })

  it('gives a harness that always asks for 128,000 tokens most of a $5 cap, with a warning at 80%', async () => {
    const turn = await (await bareAgent('greedy', { budget: { day: 5 } }))()
    const [system, messages] = ['s'.repeat(80_000), [] as object[]]
    let reply
    do {
      messages.push({ role: 'user', content: `${messages.length} ${'x'.repeat(6000)}` })
      reply = await turn.call({ cached: 0.95, output: 4000 }, { system, messages })
    } while (reply.status === 200)

    expect(reply).toMatchObject({
      status: 403,
      text: expect.stringContaining('agent greedy’s daily cap of $5.00'),
    })
    expect(reply.text).toContain(`Its owner, owner (${OWNER.email}), can raise it`)
    const spent = await spentBy('greedy')
    expect(spent).toBeGreaterThan(4.5)
    expect(spent).toBeLessThanOrEqual(5)
    const limits = metered.received.slice(-messages.length + 1).map((call) => call.max_tokens as number)
    expect([limits[0]! >= 32_000, limits.at(-1)! < 10_000]).toEqual([true, true])
    expect(
      ofType(await turn.events(), 'notice').filter(({ text }) =>
        /^8\d% of agent greedy’s daily cap/.test(text),
      ),
    ).toHaveLength(1)
    await mail.mailTo(OWNER.email, /% of agent greedy’s daily cap/)
  })

  it('makes a call wait for others’ reservations, and clamps it to the spec’s limit', async () => {
    const start = await bareAgent('patient', {
      budget: { month: 0.2 },
      model: { provider: 'metered', name: LISTED, max_output_tokens: 10_000 },
    })
    const [first, second] = [await start(), await start()]
    const holding = first.call({ mode: 'hold' })
    await waitFor('the first call', metered.holding)
    const sent = metered.received.length
    const waiting = second.call()
    await waitFor('the notice', async () =>
      ofType(await second.events(), 'notice').find(({ text }) => text.startsWith('Waiting: other calls')),
    )
    expect(metered.received).toHaveLength(sent)

    metered.release()
    expect((await Promise.all([holding, waiting])).map(({ status }) => status)).toEqual([200, 200])
    expect(metered.received.slice(-2).map((call) => call.max_tokens)).toEqual([10_000, 10_000])
  })

  it('charges a call its reservation when its usage is never learnt, and nothing when it was refused or never sent', async () => {
    const { call } = await (await bareAgent('unlucky', { budget: { day: 5 } }))()
    for (const mode of ['silent', 'cut', 'refuse'] as const) await call({ mode }, { max_tokens: 10_000 })
    await stack.api.providers.edit.mutate({
      name: 'metered',
      baseUrl: `http://127.0.0.1:${await freePort()}`,
      key: MODEL_KEY,
    })
    await call()
    await stack.api.providers.edit.mutate({ name: 'metered', baseUrl: metered.url, key: MODEL_KEY })
    expect(await callsOf('unlucky')).toMatchObject([
      { assumed: true, costUsd: expect.closeTo(0.158, 2) },
      { assumed: true, costUsd: expect.closeTo(0.15, 3) },
      { status: 529, assumed: false, costUsd: 0 },
      { status: 0, assumed: false, costUsd: 0 },
    ])
  })

  it('refuses a model with no price under a cap, and strips what has no worst case', async () => {
    const start = await bareAgent('unpriced', {
      model: { provider: 'metered', name: 'unheard-of', provider_tools: true },
    })
    const extras = { speed: 'fast', tools: [{ type: 'web_search_20250305', name: 'web_search' }] }
    expect((await (await start()).call({}, extras)).status).toBe(200)
    expect(metered.received.at(-1)).toMatchObject(extras)
    expect(await callsOf('unpriced')).toMatchObject([{ costUsd: null }])

    await stack.api.budgets.set.mutate({ for: 'team', caps: { month: 1000 } })
    expect(await (await start()).call()).toMatchObject({
      status: 403,
      text: expect.stringContaining('paddock price set metered unheard-of'),
    })
    await stack.api.prices.set.mutate({ provider: 'metered', model: 'unheard-of', input: 1, output: 1 })
    const capped = await start()
    expect((await capped.call({}, extras)).status).toBe(200)
    expect(ofType(await capped.events(), 'notice').at(-1)!.text).toContain('own tools are off')
    expect(Object.keys(metered.received.at(-1)!)).not.toEqual(
      expect.arrayContaining([expect.stringMatching(/speed|tools/)]),
    )
  })

  it('counts today against a day’s cap, and this month against a month’s', async () => {
    const start = await bareAgent('dated', { budget: { day: 0.4, month: 0.4 } })
    await (await start()).call({ output: 128_000 })
    expect((await (await start()).call()).status).toBe(403)
    const move = (day: string) => query(`UPDATE "UsageDay" SET day = ${day} WHERE "agentName" = 'dated'`)
    const today = `(now() AT TIME ZONE 'UTC')::date`
    await move(`${today} + CASE WHEN extract(day FROM ${today}) = 1 THEN 1 ELSE -1 END`)
    expect((await (await start()).call()).text).toContain('monthly cap')
    await move(`${today} - 32`)
    expect((await (await start()).call()).status).toBe(200)
  })

  it('ends a real turn at a member’s cap, saying whose it is and who can raise it, and spares the others', async () => {
    await stack.addAgent('shared', {
      model: { provider: 'model', name: MODEL_NAME, max_output_tokens: 20_000 },
    })
    await stack.api.sharing.set.mutate({ kind: 'agent', name: 'shared', with: 'team', rights: ['talk'] })
    await stack.api.budgets.set.mutate({ for: 'members', caps: { day: 100 } })
    await stack.api.budgets.set.mutate({ for: { member: member.email }, caps: { day: 0.1 } })

    const cut = await ask(member.api, 'shared', 'use 99999\nsay a long reply')
    expect(cut).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('cut short by member’s personal daily cap of $0.10'),
    })
    const refused = await ask(member.api, 'shared', 'say more')
    expect(refused).toMatchObject({
      status: 'failed',
      reply: '',
      reason: expect.stringContaining(`An admin can raise it`),
    })
    expect(refused.reason).toContain(OWNER.email)
    expect((await ask(stack.api, 'shared', 'say unaffected')).reply).toBe('unaffected')
    expect((await member.api.budgets.list.query()).budgets[0]).toMatchObject({
      kind: 'member',
      day: { cap: 0.1, reached: true },
    })

    await stack.api.budgets.set.mutate({ for: { member: member.email }, caps: null })
    expect((await ask(member.api, 'shared', 'say raised')).reply).toBe('raised')
  })

  it('holds a provider on a node to caps too', async () => {
    await stack.node.run(['node', 'lend', '--port', String(stack.model.port)])
    stack.model.settings.needsKey = false
    await stack.api.providers.add.mutate({
      name: 'local',
      kind: 'openai-compatible',
      baseUrl: stack.model.url,
      onNode: 'first',
      priceIn: 0,
      priceOut: 100,
    })
    await stack.addAgent('local', { model: { provider: 'local', name: MODEL_NAME }, budget: { day: 0.1 } })
    expect((await ask(stack.api, 'local', 'use 900\nsay within it')).status).toBe('completed')
    expect((await ask(stack.api, 'local', 'say past it')).reason).toContain('agent local’s daily cap')
    expect(await callsOf('local')).toMatchObject([{ outputTokens: 900, costUsd: 0.09 }])
  })

  it('lets a node spend no more of a cap than it reserved, once, and a member set no price', async () => {
    const own = await enrolBareNode(stack.url, member.api, 'own')
    const provider = { name: 'own', preset: 'ollama', onNode: 'own' }
    await expect(
      member.api.providers.add.mutate({ ...provider, priceIn: 1e5, priceOut: 1e5 }),
    ).rejects.toThrow('may not')
    await member.api.providers.add.mutate(provider)
    await expect(
      member.api.providers.edit.mutate({ name: 'own', priceIn: 1e5, priceOut: 1e5 }),
    ).rejects.toThrow('may not')
    await member.api.providers.edit.mutate({ name: 'own', priceIn: 0, priceOut: 0 })
    await stack.api.prices.set.mutate({ provider: 'own', model: 'm', input: 0, output: 100 })
    await member.api.agents.save.mutate({
      from: { spec: { name: 'own', model: { provider: 'own', name: 'm' }, budget: { day: 0.1 } } },
    })

    const old = await own.link(undefined, [])
    await expect(send(member.api, 'own', 'work')).rejects.toThrow('too old to know about caps')
    old.close()
    const link = await own.link()
    onTestFinished(link.close)
    const { turn: turnId } = await send(member.api, 'own', 'work')
    const body = JSON.stringify({
      id: randomUUID(),
      model: 'm',
      outputTokens: 900,
      input: { pieces: [], longCache: false, trimmed: false },
    })
    const reserve = async () =>
      (
        await stack.clientsFor(own.credential).fetch(`/api/node/reserve/${turnId}`, { method: 'POST', body })
      ).json()
    const leave = await reserve()
    expect([leave.maxOutputTokens, leave.capped, await reserve()]).toEqual([900, true, leave])

    const usage = { inputTokens: 0, outputTokens: 1e9, cacheReadTokens: 0, cacheWriteTokens: 0 }
    const report = { kind: 'usage', turnId, outcome: { model: 'm', status: 200, usage, durationMs: 1 } }
    await link.push(1, { ...report, reservationId: leave.reservationId }, report)
    expect(await spentBy('own')).toBe(0.09)
  })

  it('reports the same sums by agent, member and model, shows a member only their own, and exports them', async () => {
    const calls = (await stack.api.usage.calls.query({ limit: 500 })).items.filter(
      ({ agent }) => agent === 'shared',
    )
    const sum = (some: { costUsd: number | null }[]) =>
      some.reduce((total, { costUsd }) => total + (costUsd ?? 0), 0)
    for (const by of ['agent', 'member', 'model'] as const) {
      const { total, groups, series } = await stack.api.usage.report.query({ by, agent: 'shared' })
      for (const cost of [total.costUsd!, sum(groups), sum(series)]) expect(cost).toBeCloseTo(sum(calls), 8)
    }
    const byMember = (await stack.api.usage.report.query({ by: 'member' })).groups
    const own = await member.api.usage.report.query({})
    expect(own).toMatchObject({
      everyone: false,
      total: { costUsd: byMember.find(({ name }) => name === 'member')!.costUsd },
    })
    await expect(member.api.usage.report.query({ member: OWNER.email })).rejects.toThrow('may not')

    const rows = (await (await member.fetch('/api/usage/export?days=2')).text()).trim().split('\r\n')
    expect(rows[0]).toBe(
      'day,member,agent,provider,model,calls,unpricedCalls,inputTokens,cacheReadTokens,cacheWriteTokens,outputTokens,costUsd',
    )
    expect(rows.join('\n')).toContain(`,${member.email},shared,model,${MODEL_NAME},`)
    expect(
      (await (await stack.fetch('/api/usage/export?rows=calls&agent=shared')).text()).trim().split('\r\n'),
    ).toHaveLength(calls.length + 1)
  })

  it('cuts a call at an emergency stop though its node takes no notice, and charges one whose server died', async () => {
    const start = await bareAgent('doomed', { budget: { day: 50 } })
    const target = { kind: 'agent', name: 'doomed' } as const
    const stopped = (await start()).call({ mode: 'hold' }, { max_tokens: 1000 })
    await waitFor('the call', metered.holding)
    await stack.api.halts.set.mutate({ target })
    expect((await stopped).text).toBe('cut')
    await stack.api.halts.lift.mutate({ target })

    const lost = (await start()).call({ mode: 'hold' }, { max_tokens: 100_000 }).catch(() => {})
    await waitFor('the call', () => metered.holding() === 2)
    await stack.server.stop('SIGKILL')
    await lost
    await stack.server.start()
    await query(`UPDATE "Reservation" SET "heldUntil" = now() - interval '1 second'`)
    await waitFor('the charge', async () => (await callsOf('doomed')).length === 2)
    expect(await callsOf('doomed')).toMatchObject([
      { assumed: true, costUsd: expect.closeTo(0.015, 3) },
      { assumed: true, costUsd: expect.closeTo(1.508, 2) },
    ])
    expect(await query('SELECT * FROM "Reservation"')).toEqual([])
  })
})
