import { type IncomingMessage, type ServerResponse, createServer } from 'node:http'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js'
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js'
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv'
import { messageOf } from '@paddock/contracts/errors'
import { VERSION } from '@paddock/contracts/version'
import type { Door } from '@paddock/plugin-kit/sandbox'
import { z } from 'zod'
import type { DoorContext } from '../turns/door-context'
import { answerPatiently } from './answer-patiently'
import { serveOwnCall, showCall, showResult } from './own-calls'
import { sandboxRules } from './sandbox-rules'
import { sendFile } from './send-file'
import type { BridgeTool } from './tool'

const OWN_TOOLS: BridgeTool[] = [sandboxRules, sendFile]

function describeTool({ name, description, input, readOnly }: BridgeTool): Tool {
  const inputSchema = z.toJSONSchema(input) as Tool['inputSchema']
  return { name, description, inputSchema, annotations: { readOnlyHint: readOnly } }
}

/** Otherwise each request would build one of its own. */
const jsonSchemaValidator = new AjvJsonSchemaValidator()

/** The server's verdict is asked for here, outside the sandbox, so it holds whatever the harness does. */
async function callTool(
  context: DoorContext,
  tools: BridgeTool[],
  name: string,
  given: unknown,
): Promise<string> {
  const tool = tools.find((candidate) => candidate.name === name)
  if (!tool) throw new Error(`There is no tool named ${name}.`)
  const input = tool.input.safeParse(given ?? {})
  if (!input.success) throw new Error(z.prettifyError(input.error))
  const turn = context.turn()
  if (!turn) throw new Error('Tools can be called only during a turn.')

  const { allowed, reason } = await turn.ask({ tool: name, input: input.data, readOnly: tool.readOnly })
  if (!allowed) throw new Error(reason ?? 'This call was denied.')
  return tool.run(input.data, context, turn)
}

/** The tool bridge: one MCP endpoint, with no state between requests. */
export function createToolDoor(context: DoorContext, more: BridgeTool[] = []): Door {
  const tools = [...OWN_TOOLS, ...more]
  // A harness behind the shim has no way to announce its calls.
  const isMute = context.agent().harness.manifest.endpoint !== undefined

  async function answer(name: string, input: unknown): Promise<CallToolResult> {
    const turn = isMute ? context.turn() : null
    const id = turn && showCall(turn, name, input)
    const { ok, output } = await callTool(context, tools, name, input).then(
      (text) => ({ ok: true, output: text }),
      (error: unknown) => ({ ok: false, output: messageOf(error) }),
    )
    if (turn && id) showResult(turn, { id, ok, output })
    return { content: [{ type: 'text', text: output }], ...(!ok && { isError: true }) }
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.headers.authorization !== `Bearer ${context.token}`) return void response.writeHead(401).end()
    if (request.method !== 'POST') return void response.writeHead(405, { allow: 'POST' }).end()

    if (isMute && request.url?.startsWith('/mcp/'))
      return answerPatiently(response, serveOwnCall(context.turn(), request))

    const mcp = new Server(
      { name: 'paddock', version: VERSION },
      { capabilities: { tools: {} }, jsonSchemaValidator },
    )
    mcp.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(describeTool) }))
    mcp.setRequestHandler(CallToolRequestSchema, ({ params }) => answer(params.name, params.arguments))
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: undefined,
      enableJsonResponse: true,
    })
    response.once('close', () => void mcp.close())
    await mcp.connect(transport)
    const init = { method: 'POST', headers: request.headers, body: request, duplex: 'half' }
    const reply = transport.handleRequest(new Request('http://bridge/mcp', init as unknown as RequestInit))
    await answerPatiently(
      response,
      reply.then(async (sent) => ({ status: sent.status, json: await sent.text() })),
    )
  }

  const server = createServer(
    (request, response) => void serve(request, response).catch(() => response.destroy()),
  )
  return { accept: (socket) => void server.emit('connection', socket.setNoDelay(true)) }
}
