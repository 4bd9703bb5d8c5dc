import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { modelApiSchema } from '@paddock/contracts/model'
import { describe, expect, test } from 'vitest'
import { PNG, call, refusal, scriptedModel } from './test-support/scripted-model'
import { builtHarness } from './test-support/start-harness'

const start = builtHarness()

describe.each(modelApiSchema.options)('on %s', (api) => {
  test('finds a fault, fixes it and checks the fix', async () => {
    const model = await scriptedModel(
      { toolCalls: [call('search', { pattern: 'a - b' }), call('read', { path: 'sum.js' })] },
      { toolCalls: [call('edit', { path: 'sum.js', old_string: 'a - b', new_string: 'a + b' })] },
      {
        toolCalls: [call('write', { path: 'test/sum.js', content: 'console.log(require("../sum")(2, 3))' })],
      },
      { toolCalls: [call('run', { command: 'node test/sum.js' })] },
      { content: 'It adds now, and the test agrees.' },
    )
    const harness = await start({ api, url: model.url })
    writeFileSync(join(harness.cwd, 'sum.js'), 'module.exports = (a, b) => a - b\n')

    expect(await harness.prompt('Fix sum.')).toBe('end_turn')

    expect(harness.messages()).toEqual(['It adds now, and the test agrees.'])
    expect(readFileSync(join(harness.cwd, 'sum.js'), 'utf8')).toContain('a + b')
    expect(harness.results()).toMatchObject([
      { status: 'completed', text: 'sum.js:1:module.exports = (a, b) => a - b' },
      { status: 'completed', text: '1\tmodule.exports = (a, b) => a - b' },
      { status: 'completed', diff: { type: 'diff', newText: 'module.exports = (a, b) => a + b\n' } },
      { status: 'completed', diff: { type: 'diff', path: join(harness.cwd, 'test/sum.js'), oldText: null } },
      { status: 'completed', text: '5\n[Exit code 0]' },
    ])
    const calls = harness
      .all('tool_call')
      .map(({ toolCallId, name, kind, rawInput }) => ({ toolCallId, name, kind, rawInput }))
    expect(calls.map(({ name, kind }) => `${name}:${kind}`).join()).toBe(
      'search:search,read:read,edit:edit,write:edit,run:execute',
    )
    expect(harness.asked.map(({ toolCall }) => toolCall)).toMatchObject(calls)
    expect(harness.asked[2]?.toolCall.content).toEqual([harness.results()[2]?.diff])
    expect(model.requests[4]?.raw).toContain('5\\n[Exit code 0]')
    expect(model.requests[0]?.raw).toContain('Answer in haiku.')
    expect(model.requests[0]?.raw).toContain(':1234')
  })

  test('shows the model images, from the prompt and from read, as images', async () => {
    const model = await scriptedModel({ toolCalls: [call('read', { path: 'dot' })] }, { content: 'A dot.' })
    const harness = await start({ api, url: model.url })
    const file = join(harness.cwd, 'dot')
    writeFileSync(file, Buffer.from(PNG, 'base64'))

    await harness.prompt([
      { type: 'image', data: PNG, mimeType: 'image/jpeg' },
      { type: 'resource_link', name: 'dot', uri: pathToFileURL(file).href },
    ])

    const asImage = {
      'anthropic-messages': `"source":{"type":"base64","media_type":"image/png","data":"${PNG}"`,
      'openai-responses': `"type":"input_image","image_url":"data:image/png;base64,${PNG}"`,
      'openai-chat': `"image_url":{"url":"data:image/png;base64,${PNG}"`,
      'google-generate': `"inlineData":{"mimeType":"image/png","data":"${PNG}"`,
    }[api]
    expect(model.requests.map(({ raw }) => raw.split(asImage).length - 1)).toEqual([1, 2])
    expect(model.requests[0]?.raw).toContain(`[Attached: ${file}]`)
  })

  test('streams reasoning apart from text', async () => {
    const model = await scriptedModel({ reasoning: 'Let me think about that.', content: 'Four.' })
    const harness = await start({ api, url: model.url })
    await harness.prompt('Two and two?')
    expect(harness.messages('agent_thought_chunk')).toEqual(['Let me think about that.'])
    expect(harness.messages()).toEqual(['Four.'])
  })

  test.each(['reset', 'ended'])('retries a stream that is %s early, and runs its call once', async (how) => {
    const reply = { content: 'I will count.', toolCalls: [call('run', { command: 'echo x >> count' })] }
    const ending = /message_delta|response\.completed|"finish_reason":"|"finishReason"/
    const model = await scriptedModel(
      {
        reply,
        deliver(body, response) {
          const events = body.split(/(?<=\n\r?\n)/)
          const cut = events
            .slice(
              0,
              events.findIndex((event) => ending.test(event)),
            )
            .join('')
          response.write(cut, () => (how === 'reset' ? response.destroy() : response.end()))
        },
      },
      reply,
      { content: 'Counted.' },
    )
    const harness = await start({ api, url: model.url })

    expect(await harness.prompt('Count.')).toBe('end_turn')

    expect(readFileSync(join(harness.cwd, 'count'), 'utf8')).toBe('x\n')
    expect(harness.messages().slice(-2)).toEqual(['I will count.', 'Counted.'])
    expect(harness.all('notice')).toHaveLength(1)
    expect(model.requests[1]?.body).toEqual(model.requests[0]?.body)
  })

  test("retries 429 and 5xx, then fails on a 4xx in the provider's own words", async () => {
    const words = 'The key of provider "work" was refused. Set a new one under Providers.'
    const now = { 'retry-after': '0' }
    const model = await scriptedModel(
      refusal(429, 'Slow.', now),
      refusal(503, 'Busy.', now),
      refusal(401, words),
      {
        content: 'Back.',
      },
    )
    const harness = await start({ api, url: model.url })

    await expect(harness.prompt('Hello.')).rejects.toMatchObject({ message: words })

    expect(harness.all('notice')).toMatchObject([
      { title: 'Retrying the model in 0 s (1 of 5)', description: 'Slow.' },
      { title: 'Retrying the model in 0 s (2 of 5)', description: 'Busy.' },
    ])
    expect(await harness.prompt('Again.')).toBe('end_turn')
  })

  test('cancels a stream, hangs up on the provider, and remembers what was said', async () => {
    let hungUp = false
    const model = await scriptedModel(
      {
        reply: {
          content: 'Once upon a time, there was a very long story, with many chapters still to come.',
        },
        deliver(body, response) {
          response.on('close', () => (hungUp = true)).write(body.slice(0, body.indexOf('story')))
        },
      },
      { content: 'Fine.' },
    )
    const harness = await start({ api, url: model.url })
    const turn = harness.prompt('Tell a story.')
    await expect.poll(() => harness.messages(), { timeout: 20_000 }).toHaveLength(1)
    await harness.cancel()

    expect(await turn).toBe('cancelled')
    await expect.poll(() => hungUp).toBe(true)
    expect(await harness.prompt('Enough.')).toBe('end_turn')
    expect(model.requests[1]?.raw).toContain('Once upon')
  })
})

describe('caching', () => {
  const script = () =>
    scriptedModel(
      { reasoning: 'Look first.', reasoningSignature: 'signed', toolCalls: [call('read', { path: '.' })] },
      { content: 'Empty.' },
    )

  test('Anthropic gets three breakpoints, and its signed thinking back', async () => {
    const model = await script()
    await (await start({ url: model.url })).prompt('Look.')
    const { system, messages, tools } = model.requests[1]!.body
    const mark = { cache_control: { type: 'ephemeral' } }
    expect(system).toMatchObject([mark])
    expect(messages).toMatchObject([
      { content: [mark] },
      { content: [{ type: 'thinking', signature: 'signed' }, { type: 'tool_use' }] },
      { content: [mark] },
    ])
    expect({ system, tools }).toEqual({
      system: model.requests[0]?.body.system,
      tools: model.requests[0]?.body.tools,
    })
  })

  test('Responses gets a cache key, and keeps no state at the provider', async () => {
    const model = await script()
    const harness = await start({ api: 'openai-responses', model: 'gpt-5', url: model.url })
    await harness.prompt('Look.')
    const { body, raw } = model.requests[1]!
    expect(body).toMatchObject({
      store: false,
      include: ['reasoning.encrypted_content'],
      prompt_cache_key: harness.sessionId,
    })
    expect(body.input).toContainEqual(expect.objectContaining({ encrypted_content: expect.any(String) }))
    expect(raw).not.toContain('item_reference')
  })

  test.each([
    ['gpt-5', ['max_completion_tokens', 'prompt_cache_key']],
    ['llama3', ['max_tokens']],
  ])('Chat Completions asks for usage, and gives %s only the fields it knows', async (name, fields) => {
    const model = await script()
    await (await start({ api: 'openai-chat', model: name, url: model.url })).prompt('Look.')
    const { body } = model.requests[0]!
    expect(body.stream_options).toEqual({ include_usage: true })
    expect(Object.keys(body).filter((key) => /^max_|cache/.test(key))).toEqual(fields)
  })
})
