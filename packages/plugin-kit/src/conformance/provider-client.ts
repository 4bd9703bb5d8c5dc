import { createAnthropic } from '@ai-sdk/anthropic'
import { createGoogleGenerativeAI } from '@ai-sdk/google'
import { createOpenAI } from '@ai-sdk/openai'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { LLMock } from '@copilotkit/aimock'
import type { CallOutcome, ModelApi } from '@paddock/contracts/model'
import { generateText, type LanguageModel, stepCountIs, streamText, tool } from 'ai'
import { describe, expect, it, onTestFinished } from 'vitest'
import { z } from 'zod'
import type { Provider, ProviderAccess } from '../provider'
import { answerJson, KEY, MODEL, relay, startFakeApi } from './provider-rig'
import { SAMPLES } from './provider-samples'

/** The `ai` SDK's own client for an API, with its requests handed to a provider as the gateway hands them. */
export function clientOf(
  provider: Provider,
  api: ModelApi,
  access: ProviderAccess,
): { model: LanguageModel; outcomes: CallOutcome[] } {
  const outcomes: CallOutcome[] = []
  const settle = async (outcome: CallOutcome): Promise<void> => void outcomes.push(outcome)
  const settings = {
    name: 'gateway',
    apiKey: 'placeholder',
    baseURL: `http://gateway.invalid${SAMPLES[api].version}`,
    fetch: async (input: RequestInfo | URL, init?: RequestInit): Promise<Response> => {
      const request = new Request(input, init)
      const { pathname, search } = new URL(request.url)
      const { method, headers } = request
      const call = { method, headers, path: pathname + search, body: await request.text() }
      return (await relay(provider, call, { access, settle, maxOutputTokens: 4000 })).response
    },
  }
  const models = {
    'anthropic-messages': createAnthropic(settings)(MODEL),
    'openai-responses': createOpenAI(settings).responses(MODEL),
    'openai-chat': createOpenAICompatible(settings)(MODEL),
    'google-generate': createGoogleGenerativeAI(settings)(MODEL),
  }
  return { model: models[api], outcomes }
}

const USAGE = {
  prompt_tokens: 11,
  completion_tokens: 7,
  input_tokens: 11,
  output_tokens: 7,
  promptTokenCount: 11,
  candidatesTokenCount: 7,
}

export function describeClient(provider: Provider, api: ModelApi): void {
  describe('with a real client', () => {
    it.each([
      ['streamed', streamText],
      ['whole', generateText],
    ])('carries a tool call and the answer to it, %s', async (_, ask) => {
      const mock = await LLMock.create({ host: '127.0.0.1', port: 0 })
      onTestFinished(() => mock.stop())
      const toolCalls = [{ name: 'run', arguments: '{"command":"ls"}' }]
      // Gemini ends a tool call with STOP. The mock's default, FUNCTION_CALL, is unknown to the client.
      const finishReason = api === 'google-generate' ? 'stop' : 'tool_calls'
      mock.on({ hasToolResult: false }, { toolCalls, finishReason, usage: USAGE })
      mock.on({ hasToolResult: true }, { content: 'One file: café.txt', usage: USAGE })

      const { model, outcomes } = clientOf(provider, api, { name: 'work', baseUrl: mock.url, key: KEY })
      const commands: string[] = []
      const run = tool({
        inputSchema: z.object({ command: z.string() }),
        execute: ({ command }) => commands.push(command),
      })
      const result = await ask({ model, prompt: 'List', tools: { run }, stopWhen: stepCountIs(2) })

      expect(await result.text).toBe('One file: café.txt')
      expect(commands).toEqual(['ls'])
      const outcome = { model: MODEL, status: 200, usage: { inputTokens: 11, outputTokens: 7 } }
      expect(outcomes).toMatchObject([outcome, outcome])
    })

    it('words a failure so that the client shows it', async () => {
      const { access } = await startFakeApi(answerJson(...SAMPLES[api].wrongKey))
      const { model } = clientOf(provider, api, access)
      await expect(generateText({ model, prompt: 'Hello' })).rejects.toThrow('refused its API key')
    })
  })
}
