import { type IncomingMessage, type ServerResponse, createServer } from 'node:http'
import type { Socket } from 'node:net'
import { pipeline } from 'node:stream/promises'
import { HTTP_STATUS, PaddockError, isPaddockError, messageOf } from '@paddock/contracts/errors'
import { LIMITS } from '@paddock/contracts/limits'
import { idSchema } from '@paddock/contracts/names'
import { CALL_PATHS } from '@paddock/contracts/protocol/calls'
import { createHTTPHandler } from '@trpc/server/adapters/standalone'
import type { NodePaths } from '../paths'
import type { AgentPlan } from '../sandbox/plan-agent'
import { listFolder } from '../snapshot/list-folder'
import { openFile } from '../snapshot/open-file'
import { saveFile } from '../snapshot/save-file'
import { rootOf } from '../worktrees/worktree-plan'
import type { CallHandlers } from './call-base'
import { callRouter } from './call-router'

export interface CallSources extends Omit<CallHandlers, 'listFolder'> {
  paths: NodePaths
  /** Holds the agent's folder against what the node lends at this moment. */
  planOf: (agentId: string) => Promise<AgentPlan>
}

/** Returns the function that serves one of the sockets which this node dialled. It listens on no port. */
export function createCallServer({ paths, planOf, ...sources }: CallSources): (socket: Socket) => void {
  const handlers: CallHandlers = {
    ...sources,
    listFolder: async ({ agentId, threadId, path }, page) =>
      listFolder(await rootOf(paths, await planOf(agentId), threadId), path, page),
  }
  const serveTrpc = createHTTPHandler({
    router: callRouter,
    basePath: `${CALL_PATHS.trpc}/`,
    allowMethodOverride: true,
    createContext: () => handlers,
  })

  async function serveFile(
    request: IncomingMessage,
    response: ServerResponse,
    query: URLSearchParams,
  ): Promise<void> {
    const plan = await planOf(query.get('agent') ?? '')
    const thread = idSchema.optional().safeParse(query.get('thread') ?? undefined)
    if (!thread.success) throw new PaddockError('invalid', "That is not a thread's id.")
    const root = await rootOf(paths, plan, thread.data)
    const path = query.get('path') ?? ''
    if (request.method === 'GET') {
      const { bytes, stream } = await openFile(root, path)
      return pipeline(stream, response.writeHead(200, { 'content-length': bytes }))
    }
    if (plan.folderReadOnly)
      throw new PaddockError('forbidden', "The node lends this agent's folder read-only.")
    const saved = await saveFile(root, path, request, {
      overwrite: query.has('overwrite'),
      maxBytes: LIMITS.uploadBytes,
    })
    response.end(JSON.stringify(saved))
  }

  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://node')
    if (pathname !== CALL_PATHS.file) return serveTrpc(request, response)
    serveFile(request, response, searchParams).catch((error: unknown) => {
      if (response.headersSent) return void response.destroy()
      const code = isPaddockError(error) ? error.code : 'internal'
      response.writeHead(HTTP_STATUS[code]).end(JSON.stringify({ code, message: messageOf(error) }))
    })
  })
  return (socket) => void server.emit('connection', socket)
}
