import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { PNG, call, listen, scriptedModel } from '../test-support/scripted-model'
import { builtHarness } from '../test-support/start-harness'

const start = builtHarness()
const DONE = { content: 'Done.' }

async function bridge(enableJsonResponse = false) {
  const state = { down: false, waiting: undefined as AbortSignal | undefined, hangUp: () => {} }
  const server = new McpServer({ name: 'bridge', version: '1' })
  server.registerTool('mcp__my-docs__find', { inputSchema: { query: z.string() } }, ({ query }) => ({
    content: [
      { type: 'text', text: `Found ${query}` },
      { type: 'image', data: PNG, mimeType: 'image/png' },
    ],
  }))
  server.registerTool('broken', {}, () => ({ isError: true, content: [{ type: 'text', text: 'It broke.' }] }))
  server.registerTool('wait', {}, async ({ signal }) => {
    state.waiting = signal
    await once(signal, 'abort')
    return { content: [] }
  })
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, enableJsonResponse })
  await server.connect(transport)
  const url = await listen(async (request, response) => {
    state.hangUp = () => response.destroy()
    if (state.down || request.headers.authorization !== 'Bearer door') response.writeHead(503).end('Not now.')
    else await transport.handleRequest(request, response)
  })
  const headers = [{ name: 'Authorization', value: 'Bearer door' }]
  return { state, mcpServers: [{ type: 'http' as const, name: 'bridge', url, headers }] }
}

test.each([false, true])(
  'calls tools by their own names, without asking (JSON replies: %s)',
  async (json) => {
    const model = await scriptedModel(
      { toolCalls: [call('mcp__my-docs__find', { query: 'é' }), call('broken', {})] },
      DONE,
    )
    const harness = await start({ url: model.url, mcpServers: (await bridge(json)).mcpServers })
    expect(await harness.prompt('Go.')).toBe('end_turn')
    expect(harness.asked).toEqual([])
    expect(harness.all('tool_call')[0]).toMatchObject({ name: 'mcp__my-docs__find', kind: 'other' })
    expect(harness.results()).toMatchObject([
      { status: 'completed', text: 'Found é\n[An image]' },
      { status: 'failed', text: 'It broke.' },
    ])
    expect(model.requests[1]?.raw).toContain(PNG)
  },
)

async function waitingCall() {
  const { state, mcpServers } = await bridge()
  const harness = await start({
    url: (await scriptedModel({ toolCalls: [call('wait', {})] }, DONE)).url,
    mcpServers,
  })
  const turn = harness.prompt('Go.')
  await expect.poll(() => state.waiting, { timeout: 20_000 }).toBeDefined()
  return { state, harness, turn }
}

test('passes a cancel on to the server', async () => {
  const { state, harness, turn } = await waitingCall()
  await harness.cancel()
  expect(await turn).toBe('cancelled')
  await expect.poll(() => state.waiting?.aborted).toBe(true)
})

test('a server that hangs up fails the call and not the turn', async () => {
  const { state, harness, turn } = await waitingCall()
  state.hangUp()
  expect(await turn).toBe('end_turn')
  expect(harness.results()).toMatchObject([{ status: 'failed' }])
})

test('a server that is down costs one turn its tools, with a notice', async () => {
  const { state, mcpServers } = await bridge()
  state.down = true
  const model = await scriptedModel(DONE, DONE)
  const harness = await start({ url: model.url, mcpServers })
  await harness.prompt('One.')
  state.down = false
  await harness.prompt('Two.')
  expect(harness.all('notice')).toMatchObject([{ description: 'bridge answered with HTTP 503: Not now.' }])
  expect(model.requests.map(({ body }) => body.tools.length)).toEqual([6, 9])
})
