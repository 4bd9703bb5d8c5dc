import { expect, it } from 'vitest'
import { googleGenerate as format } from './google-generate'

const closed = { models: ['m'], providerTools: false }
const open = { ...closed, providerTools: true }
const url = 'https://example.com/a'

it.each(['../files', 'a/b', '%6d', '..', ''])('routes no model spelt %j', (model) => {
  expect(format.route(`/v1beta/models/${model}:generateContent`)).toBeUndefined()
})

it('strips tools in snake case, outside a list, and inside a request to be counted', () => {
  const tools = { function_declarations: [{ name: 'run' }], google_search: {}, codeExecution: {} }
  const kept = { tools: [{ functionDeclarations: [{ name: 'run' }] }] }
  expect(format.restrict({ model: 'models/large', tools }, closed)).toEqual(kept)
  expect(format.restrict({ generate_content_request: { tools } }, closed)).toEqual({
    generateContentRequest: kept,
  })
})

it.each([
  { system_instruction: { parts: { file_data: { file_uri: url } } } },
  { contents: [{ parts: [{ functionResponse: { parts: [{ fileData: { fileUri: url } }] } }] }] },
  { cached_content: 'cachedContents/a' },
])('refuses %j', (body) => {
  expect(() => format.restrict(body, closed)).toThrow('provider_tools')
})

it('lowers a limit given in snake case, for one candidate', () => {
  const body = format.restrict({ generation_config: { max_output_tokens: 900, candidate_count: 4 } }, open)
  expect(format.outputLimitOf(body)).toBe(900)
  expect(format.withOutputLimit(body, 50)).toEqual({ generationConfig: { maxOutputTokens: 50 } })
})
