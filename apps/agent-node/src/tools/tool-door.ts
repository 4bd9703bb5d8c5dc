import { type IncomingMessage, type ServerResponse, createServer } from 'node:http'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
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
import { sandboxRules } from './sandbox-rules'
import { sendFile } from './send-file'
import type { BridgeTool } from './tool'

const TOOLS: BridgeTool[] = [sandboxRules, sendFile]

const LISTING = TOOLS.map(({ name, description, input, readOnly }): Tool => ({
  name,
  description,
  inputSchema: z.toJSONSchema(input) as Tool['inputSchema'],
  annotations: { readOnlyHint: readOnly },
}))

/** Otherwise each request would build one of its own. */
const jsonSchemaValidator = new AjvJsonSchemaValidator()

/** The server's verdict is asked for here, outside the sandbox, so it holds whatever the harness does. */
async function callTool(context: DoorContext, name: string, given: unknown): Promise<string> {
  const tool = TOOLS.find((candidate) => candidate.name === name)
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
export function createToolDoor(context: DoorContext): Door {
  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.headers.authorization !== `Bearer ${context.token}`) return void response.writeHead(401).end()
    if (request.method !== 'POST') return void response.writeHead(405, { allow: 'POST' }).end()

    const mcp = new Server(
      { name: 'paddock', version: VERSION },
      { capabilities: { tools: {} }, jsonSchemaValidator },
    )
    mcp.setRequestHandler(ListToolsRequestSchema, () => ({ tools: LISTING }))
    mcp.setRequestHandler(CallToolRequestSchema, ({ params }) =>
      callTool(context, params.name, params.arguments).then(
        (text): CallToolResult => ({ content: [{ type: 'text', text }] }),
        (error: unknown): CallToolResult => ({
          content: [{ type: 'text', text: messageOf(error) }],
          isError: true,
        }),
      ),
    )
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: undefined,
      enableJsonResponse: true,
    })
    response.once('close', () => void mcp.close())
    await mcp.connect(transport)
    await transport.handleRequest(request, response)
  }

  const server = createServer(
    (request, response) => void serve(request, response).catch(() => response.destroy()),
  )
  return { accept: (socket) => void server.emit('connection', socket.setNoDelay(true)) }
}
