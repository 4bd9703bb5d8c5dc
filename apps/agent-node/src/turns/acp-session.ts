import { Writable } from 'node:stream'
import { ReadableStream as WebStream } from 'node:stream/web'
import {
  type ContentBlock,
  type McpServer,
  PROTOCOL_VERSION,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type StopReason,
  client,
  ndJsonStream,
} from '@agentclientprotocol/sdk'
import type { SandboxProcess } from '@paddock/plugin-kit/sandbox'
import { diffsIn } from './transcript'
import type { Turn } from './turn'

export interface AcpSession {
  id: string
  /** False when the harness no longer had the session that it was asked to resume. */
  resumed: boolean
  takesImages: boolean
  prompt: (blocks: ContentBlock[]) => Promise<StopReason>
  cancel: () => void
}

interface Opening {
  cwd: string
  mcpServers: McpServer[]
  resume: string | undefined
  currentTurn: () => Turn | null
}

const SESSION_NOT_FOUND = -32_002

/** The one driver: every harness is spoken to through this. */
export async function openAcpSession(
  harness: SandboxProcess,
  { cwd, mcpServers, resume, currentTurn }: Opening,
): Promise<AcpSession> {
  // `session/load` replays the past as updates. Only what is said during a prompt is new.
  let prompting = false
  // Not `Readable.toWeb`, which on Node 20 throws an uncaught error if the stream ends after a cancel.
  const input = WebStream.from(harness.stdout) as ReadableStream
  const { agent } = client()
    .onNotification('session/update', ({ params }) => {
      if (prompting) currentTurn()?.transcript.take(params.update)
    })
    .onRequest('session/request_permission', ({ params }) => askPermission(currentTurn(), params))
    .connect(ndJsonStream(Writable.toWeb(harness.stdin), input))

  const { agentCapabilities: can } = await agent.request('initialize', {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: { session: { notices: {} } },
  })

  async function reopen(sessionId: string): Promise<string | undefined> {
    const method = can?.sessionCapabilities?.resume
      ? 'session/resume'
      : can?.loadSession
        ? 'session/load'
        : undefined
    if (!method) return undefined
    try {
      await agent.request(method, { sessionId, cwd, mcpServers })
      return sessionId
    } catch (error) {
      if (error instanceof Error && 'code' in error && error.code === SESSION_NOT_FOUND) return undefined
      throw error
    }
  }
  const reopened = resume === undefined ? undefined : await reopen(resume)
  const sessionId = reopened ?? (await agent.request('session/new', { cwd, mcpServers })).sessionId

  return {
    id: sessionId,
    resumed: reopened !== undefined,
    takesImages: can?.promptCapabilities?.image ?? false,
    async prompt(blocks) {
      prompting = true
      return (await agent.request('session/prompt', { sessionId, prompt: blocks })).stopReason
    },
    cancel: () => void agent.notify('session/cancel', { sessionId }).catch(() => {}),
  }
}

/** Always a "once" option: what is remembered is the server's to remember, where it can be revoked. */
async function askPermission(
  turn: Turn | null,
  { toolCall, options }: RequestPermissionRequest,
): Promise<RequestPermissionResponse> {
  if (!turn) return { outcome: { outcome: 'cancelled' } }
  const { tool, input, readOnly, content } = turn.transcript.noteCall(toolCall)
  const { allowed, reason } = await turn.ask({
    tool,
    input,
    readOnly,
    callId: toolCall.toolCallId,
    diffs: diffsIn(content),
  })
  const option = options.find(({ kind }) => kind === (allowed ? 'allow_once' : 'reject_once'))
  if (!option || turn.signal.aborted) return { outcome: { outcome: 'cancelled' } }
  return { outcome: { outcome: 'selected', optionId: option.optionId }, _meta: { reason } }
}
