import { expect, it } from 'vitest'
import { anthropicMessages as format } from './anthropic-messages'

const closed = { models: ['m'], providerTools: false }
const open = { ...closed, providerTools: true }
const url = 'https://example.com/a'

it('keeps client tools, and drops the rest with the choice of one', () => {
  const kept = [
    { name: 'a' },
    { type: 'custom' },
    { type: 'bash_20250124' },
    { type: 'text_editor_20250728' },
  ]
  const dropped = [
    { type: 'web_search_20250305', name: 'web' },
    { type: 'mcp_toolset' },
    { type: 'new_kind' },
  ]
  const body = { tools: [...kept, ...dropped], tool_choice: { type: 'tool', name: 'web' } }
  expect(format.restrict({ ...body, mcp_servers: [{ url }], container: 'c' }, closed)).toEqual({
    tools: kept,
  })
  expect(format.restrict({ tools: dropped, tool_choice: { type: 'any' } }, closed)).toEqual({})
  expect(format.restrict(body, open)).toEqual(body)
})

it('leaves no way to another model, even with provider tools', () => {
  const tools = [{ type: 'advisor_20260301', model: 'large' }]
  expect(format.restrict({ model: 'm', MODEL: 'large', fallbacks: 'default', tools }, open)).toEqual({
    model: 'm',
  })
})

it("refuses a URL inside a tool's result, but not in a tool's input", () => {
  const source = { type: 'url', url }
  const restrict = (block: object) => format.restrict({ messages: [{ content: [block] }] }, closed)
  expect(() => restrict({ type: 'tool_result', content: [{ type: 'document', source }] })).toThrow('by URL')
  expect(() => restrict({ type: 'tool_use', input: { source } })).not.toThrow()
  expect(() => restrict({ type: 'image', source: { type: 'base64', data: 'AAAA' } })).not.toThrow()
})

it.each([
  [40_000, 31_999],
  [8000, 4000],
  [1025, 1024],
])('under a limit of %i, thinks for at most %i tokens', (limit, budget) => {
  const body = format.withOutputLimit({ thinking: { type: 'enabled', budget_tokens: 31_999 } }, limit)
  expect(body).toEqual({ max_tokens: limit, thinking: { type: 'enabled', budget_tokens: budget } })
})

it('turns thinking off where no budget fits', () => {
  const body = {
    thinking: { type: 'enabled', budget_tokens: 2000 },
    context_management: { edits: [{ type: 'clear_thinking_20251015' }] },
  }
  expect(format.withOutputLimit(body, 1024)).toEqual({ max_tokens: 1024 })
})

it('counts a compaction, which the top-level counts leave out', () => {
  const last = { input_tokens: 10, output_tokens: 2 }
  const usage = { ...last, iterations: [{ input_tokens: 500, output_tokens: 40 }, last] }
  expect(format.normaliseUsage(usage)).toMatchObject({ inputTokens: 510, outputTokens: 42 })
})
