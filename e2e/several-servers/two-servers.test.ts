import { Redis } from 'ioredis'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { type Api, apiClient, ask, ofType, send, watchThread } from '../support/api'
import { HOLD } from '../support/model'
import { startRedis } from '../support/services'
import { type Stack, cannotRunStack, startServer, startStack } from '../support/stack'
import { waitFor } from '../support/wait'

describe.skipIf(cannotRunStack())('two servers on one PostgreSQL and Redis', () => {
  let redis: Awaited<ReturnType<typeof startRedis>>
  let stack: Stack
  /** The server that holds no node. */
  let other: Awaited<ReturnType<typeof startServer>>
  let api: Api

  beforeAll(async () => {
    redis = await startRedis('--maxmemory-policy', 'allkeys-lru')
    stack = await startStack({ env: { REDIS_URL: redis.url } })
    other = await startServer(stack.scratch, { env: stack.server.env })
    api = apiClient(other.url, stack.token)
    await stack.addAgent('worker')
  })
  afterAll(async () => {
    await stack?.close()
    await redis?.stop()
  })

  it('warns at start that Redis may evict', () => {
    expect(other.process.output()).toContain('maxmemory-policy is allkeys-lru')
  })

  it('runs, approves and streams a turn through the server that does not hold the node', async () => {
    const turn = await send(api, 'worker', `$ echo across > file.txt\nsay first half${HOLD} and the second`)
    await api.approvals.answer.mutate({ id: (await turn.next('permission_request')).id, decision: 'allow' })
    await waitFor('the model to hold', stack.model.isHolding)
    const reader = watchThread(other.url, stack.token, turn.threadId)
    onTestFinished(reader.close)
    await waitFor('the draft', () => reader.text().includes(HOLD))
    stack.model.release()
    await waitFor('the end', () => ofType(reader.events, 'turn_end')[0])
    expect(reader.text()).toBe(`first half${HOLD} and the second`)
  })

  it('forwards calls and file streams to the server that does', async () => {
    const listings = await Promise.all([1, 2, 3, 4, 5].map(() => api.files.list.query({ agent: 'worker' })))
    expect(listings.map(({ entries }) => entries[0]!.name)).toEqual(Array(5).fill('file.txt'))
    const download = await fetch(`${other.url}/api/files?agent=worker&path=file.txt`, {
      headers: { authorization: `Bearer ${stack.token}` },
    })
    expect(await download.text()).toBe('across\n')
    expect((await api.nodes.list.query())[0]!.load).not.toBeNull()
  })

  it('gets its jobs back from Postgres when Redis is emptied', async () => {
    await stack.addAgent('impatient', { tools: { approval_timeout: '5s' } })
    const turn = await send(api, 'impatient', '$ true')
    const { id } = await turn.next('permission_request')
    const client = new Redis(redis.url)
    onTestFinished(() => client.disconnect())
    await waitFor('the job to be queued', async () => (await client.keys(`*expire-approval_${id}*`))[0])
    await client.flushall()
    expect((await turn.next('permission_answer')).outcome).toBe('expired')
  })

  it('goes on working after Redis has been away', async () => {
    const port = new URL(redis.url).port
    await redis.stop()
    const turn = await send(api, 'worker', 'say sent with no Redis')
    redis = { ...(await startRedis('--port', port)), url: redis.url }
    expect((await turn.ended()).reply).toBe('sent with no Redis')
    expect((await ask(api, 'worker', 'say and after')).reply).toBe('and after')
  })
})
