import { clientOf } from '@paddock/plugin-kit/conformance/provider-client'
import { generateText, stepCountIs, streamText, tool } from 'ai'
import { expect, it, vi } from 'vitest'
import { z } from 'zod'
import plugin from './server'

const fetch = vi.fn()
const provider = plugin.create({ fetch })
const access = { name: 'practice', baseUrl: '', key: undefined }

it.each([
  ['streamed', streamText],
  ['whole', generateText],
])('runs commands one after another for a real client, %s', async (_, ask) => {
  const { model, outcomes } = clientOf(provider, 'openai-chat', access)
  const run = tool({
    inputSchema: z.object({ command: z.string() }),
    execute: ({ command }) => `did ${command}`,
  })
  const result = await ask({ model, prompt: '$ ls\n$ echo "🙂"', tools: { run }, stopWhen: stepCountIs(9) })

  const steps = await result.steps
  expect(steps.map((step) => step.toolCalls.map((call) => call.input))).toEqual([
    [{ command: 'ls' }],
    [{ command: 'echo "🙂"' }],
    [],
  ])
  for (const step of steps) expect(step.text).toContain('a script, not a model')
  expect(await result.text).toMatch(/```text\ndid ls\n```[^]*```text\ndid echo "🙂"\n```/)
  const usage = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 }
  expect(outcomes.map((outcome) => outcome.usage)).toEqual([usage, usage, usage])
  expect(fetch).not.toHaveBeenCalled()
})

it('streams in pieces', async () => {
  const pieces = []
  const { model } = clientOf(provider, 'openai-chat', access)
  for await (const piece of streamText({ model, prompt: 'Hello' }).textStream) pieces.push(piece)
  expect(pieces.length).toBeGreaterThan(5)
})

it('lists one model', async () => {
  expect(await provider.listModels(access, new AbortController().signal)).toMatchObject([{ id: 'practice' }])
})
