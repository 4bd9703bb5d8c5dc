import OpenAI from 'openai'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { ofType, storedEvents } from '../support/api'
import { HOLD } from '../support/model'
import { type Stack, cannotRunStack, startStack } from '../support/stack'
import { waitFor } from '../support/wait'

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const user = (content: string) => ({ role: 'user', content }) as const

describe.skipIf(cannotRunStack())(
  'an agent as an OpenAI-compatible model, through the official client',
  () => {
    let stack: Stack
    let client: OpenAI
    const eventsOf = async (name: string) =>
      storedEvents(stack.api, (await stack.api.threads.get.query({ agent: 'helper', name })).id)

    beforeAll(async () => {
      stack = await startStack()
      await stack.addAgent('helper')
      const { token } = await stack.api.tokens.create.mutate({ name: 'app', scope: 'chat' })
      client = new OpenAI({ baseURL: `${stack.url}/v1`, apiKey: token })
    })
    afterAll(() => stack?.close())

    it('lists agents as models', async () => {
      expect((await client.models.list()).data).toMatchObject([{ id: 'helper', object: 'model' }])
      expect((await client.models.retrieve('Helper')).id).toBe('helper')
    })

    it('keeps a thread for each `user`, and stores only what is new in a resent conversation', async () => {
      const first = await client.chat.completions.create({
        model: 'helper',
        user: 'customer-1',
        messages: [user('say héllo 🙂')],
      })
      expect(first).toMatchObject({
        object: 'chat.completion',
        choices: [{ message: { role: 'assistant', content: 'héllo 🙂' }, finish_reason: 'stop' }],
        usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
      })
      const messages = [user('say héllo 🙂'), first.choices[0]!.message, user('say more')]
      await client.chat.completions.create({ model: 'helper', user: 'customer-1', messages })
      expect(ofType(await eventsOf('customer-1'), 'user_message').map(({ text }) => text)).toEqual([
        'say héllo 🙂',
        'say more',
      ])
    })

    it('gives a new thread the conversation so far, and its images', async () => {
      const picture = { type: 'image_url', image_url: { url: `data:image/png;base64,${PIXEL}` } } as const
      await client.chat.completions.create({
        model: 'helper',
        messages: [
          { role: 'system', content: 'Be brief.' },
          user('My number is 41.'),
          { role: 'assistant', content: 'Noted.' },
          { role: 'user', content: [{ type: 'text', text: 'Add one.' }, picture] },
        ],
      })
      for (const part of ['Be brief.', 'My number is 41.', 'Add one.', PIXEL])
        expect(stack.model.requests.at(-1)!.body).toContain(part)
    })

    it('streams as the agent writes, across an approval', async () => {
      const stream = client.chat.completions.stream({
        model: 'helper',
        messages: [user(`$ true\nsay the first half${HOLD} and the second`)],
        stream_options: { include_usage: true },
      })
      let sofar = ''
      stream.on('content', (_delta, snapshot) => (sofar = snapshot))
      const { id } = await waitFor('the approval', async () => (await stack.api.approvals.list.query())[0])
      await stack.api.approvals.answer.mutate({ id, decision: 'allow' })
      await waitFor('the first half', () => sofar.includes(HOLD))
      expect(sofar).not.toContain('second')
      stack.model.release()
      expect(await stream.finalChatCompletion()).toMatchObject({
        choices: [{ message: { content: `the first half${HOLD} and the second` }, finish_reason: 'stop' }],
        usage: { total_tokens: 220 },
      })
    })

    it('stops the turn when the caller hangs up, and runs one turn for one idempotency key', async () => {
      const stream = await client.chat.completions.create({
        model: 'helper',
        user: 'gone',
        stream: true,
        messages: [user('$ true')],
      })
      await waitFor('the approval', async () => (await stack.api.approvals.list.query())[0])
      stream.controller.abort()
      expect(
        (await waitFor('the end', async () => ofType(await eventsOf('gone'), 'turn_end')[0])).status,
      ).toBe('stopped')

      const once = () =>
        client.chat.completions.create(
          { model: 'helper', user: 'keyed', messages: [user('say once')] },
          { headers: { 'Idempotency-Key': 'k' } },
        )
      expect([await once(), await once()].map(({ choices }) => choices[0]!.message.content)).toEqual([
        'once',
        'once',
      ])
      expect(ofType(await eventsOf('keyed'), 'user_message')).toHaveLength(1)
    })

    it('refuses in the client’s own error types, and never has it run a failed turn again', async () => {
      const create = (more: object) =>
        client.chat.completions.create({ model: 'helper', messages: [user('hi')], ...more })
      await expect(create({ model: 'nobody' })).rejects.toBeInstanceOf(OpenAI.NotFoundError)
      await expect(create({ tools: [{ type: 'function', function: { name: 'f' } }] })).rejects.toMatchObject({
        status: 400,
        param: 'tools',
      })
      await expect(create({ messages: [{ role: 'assistant', content: 'hi' }] })).rejects.toThrow(
        'must be the user’s',
      )
      const remote = [{ role: 'user', content: [{ type: 'image_url', image_url: { url: stack.model.url } }] }]
      await expect(create({ messages: remote })).rejects.toThrow('fetches nothing')
      await expect(client.withOptions({ apiKey: 'wrong' }).models.list()).rejects.toBeInstanceOf(
        OpenAI.AuthenticationError,
      )
      const byCookie = await fetch(`${stack.url}/v1/models`, {
        headers: { cookie: `paddock${stack.server.port}.session=${stack.token}` },
      })
      expect(byCookie.status).toBe(401)

      await stack.api.budgets.set.mutate({ for: 'team', caps: { day: 0 } })
      await expect(create({ user: 'broke' })).rejects.toMatchObject({
        status: 429,
        code: 'insufficient_quota',
      })
      expect(ofType(await eventsOf('broke'), 'user_message')).toHaveLength(1)
      await expect(
        client.chat.completions.stream({ model: 'helper', messages: [user('hi')] }).done(),
      ).rejects.toThrow('the team’s daily cap')
    })
  },
)
