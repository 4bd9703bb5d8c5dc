import { expect, it } from 'vitest'
import { openAiResponses as format } from './openai-responses'

const closed = { models: ['m'], providerTools: false }
const open = { ...closed, providerTools: true }
const url = 'https://example.com/a'
const run = { type: 'function', name: 'run' }
const search = { type: 'web_search' }

it('keeps the tools that a harness runs, and no hosted one', () => {
  const kept = [
    run,
    { type: 'custom' },
    { type: 'local_shell' },
    { type: 'namespace', tools: [run] },
    { type: 'shell' },
  ]
  const hosted = [
    search,
    { type: 'code_interpreter' },
    { type: 'shell', environment: { type: 'container_auto' } },
    { type: 'namespace', tools: [search] },
  ]
  const tools = [...kept, ...hosted]
  const body = { tools, input: [{ type: 'tool_search_output', tools }], prompt: { id: 'stored' } }
  expect(format.restrict(body, closed)).toEqual({
    tools: kept,
    input: [{ type: 'tool_search_output', tools: kept }],
  })
})

it.each([
  [search, undefined],
  [run, run],
  ['required', 'required'],
  [
    { type: 'allowed_tools', tools: [run, search] },
    { type: 'allowed_tools', tools: [run] },
  ],
  [{ type: 'allowed_tools', tools: [search] }, 'none'],
])('mends the choice %j', (choice, mended) => {
  expect(format.restrict({ tools: [run, search], tool_choice: choice }, closed).tool_choice).toEqual(mended)
})

it('never runs in the background, where usage would go uncounted', () => {
  expect(format.restrict({ input: 'Hi', background: true }, open)).toEqual({ input: 'Hi' })
})

it("refuses a file by URL in a tool's output", () => {
  const input = [{ type: 'function_call_output', output: [{ type: 'input_file', file_url: url }] }]
  expect(() => format.restrict({ input }, closed)).toThrow('by URL')
})

it('sets no limit below the least that the API takes', () => {
  expect(format.withOutputLimit({}, 3)).toEqual({ max_output_tokens: 16 })
})
