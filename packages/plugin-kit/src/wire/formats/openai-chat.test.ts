import { expect, it } from 'vitest'
import { openAiChat } from './openai-chat'

const format = openAiChat('max_tokens')
const closed = { models: ['m'], providerTools: false }
const open = { ...closed, providerTools: true }
const url = 'https://example.com/a'

it('drops search unless it is allowed, and routes to other models always', () => {
  const search = { web_search_options: {}, plugins: [{ id: 'web' }] }
  const body = { model: 'm', ...search, models: ['large'], Model: 'large', preset: 'p', api_base: url }
  expect(format.restrict(body, closed)).toEqual({ model: 'm' })
  expect(format.restrict(body, open)).toEqual({ model: 'm', ...search })
})

it('asks for usage in a stream, whatever the harness asked', () => {
  const body = format.restrict({ stream: true, stream_options: { include_usage: false } }, closed)
  expect(body.stream_options).toEqual({ include_usage: true })
})

it.each([
  { image_url: url },
  { image_url: { url: '/etc/passwd' } },
  { video_url: { url } },
  { file: { file_data: ` ${url.toUpperCase()}` } },
])('refuses the part %j', (part) => {
  expect(() => format.restrict({ messages: [{ content: [part] }] }, closed)).toThrow('by URL')
})

it('passes inline content, and URLs that are only text', () => {
  const content = [
    { text: url },
    { image_url: { url: 'data:image/png;base64,AA' } },
    { file: { file_data: 'AA' } },
  ]
  const body = { messages: [{ content, annotations: [{ url_citation: { url } }] }] }
  expect(format.restrict(body, closed)).toEqual(body)
})

it('puts the limit in the field that the server reads, for one choice', () => {
  expect(format.withOutputLimit({ max_completion_tokens: 99, n: 8 }, 50)).toEqual({ max_tokens: 50 })
  expect(openAiChat('max_completion_tokens').withOutputLimit({}, 50)).toEqual({ max_completion_tokens: 50 })
})

it.each([
  [{ prompt_cache_hit_tokens: 80, prompt_cache_miss_tokens: 20 }, [20, 5, 80, 0]],
  [{ prompt_tokens_details: { cached_tokens: 60, cache_write_tokens: 30 } }, [10, 5, 60, 30]],
  [{ total_tokens: 125 }, [100, 25, 0, 0]],
  [{ prompt_tokens: -1, completion_tokens: 1e30 }, [0, 2 ** 31 - 1, 0, 0]],
])('normalises the usage %j', (usage, [inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens]) => {
  const counts = format.normaliseUsage({ prompt_tokens: 100, completion_tokens: 5, ...usage })
  expect(counts).toEqual({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens })
})
