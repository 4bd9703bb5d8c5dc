import { once } from 'node:events'
import { type IncomingMessage, type ServerResponse, createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { PaddockError, isPaddockError } from '@paddock/contracts/errors'
import type { ModelApi } from '@paddock/contracts/model'
import { GATEWAY_HEADER, NODE_PATHS } from '@paddock/contracts/protocol/handshake'
import { loadPlugin } from '@paddock/plugin-kit/define-plugin'
import { errorReply } from '@paddock/plugin-kit/wire/error-reply'
import type { Server } from '../link/server-http'
import { providers } from '../plugins'
import { answerAsScripted } from './model/scripted-model'
import type { Heard, Reply } from './model/script-format'

/** One turn's side of the model. */
export interface Script {
  model: string
  reply: (heard: Heard) => Reply
  /** The gateway would not pass this call on. */
  refused: (why: string) => void
  counted: (tokens: number) => void
}

interface Sources {
  api: ModelApi
  scriptOf: (turnId: string) => Script | undefined
  attachments: Map<string, Buffer>
}

/** Stands where the server would, on loopback. Model calls pass a real provider's rules, and then reach the script. */
export async function startStandInServer({
  api,
  scriptOf,
  attachments,
}: Sources): Promise<Server & { close: () => void }> {
  const entry = providers.find(({ manifest }) => manifest.apis.includes(api))
  const credential = crypto.randomUUID()

  async function callModel(
    request: IncomingMessage,
    script: Script | undefined,
    path: string,
    signal: AbortSignal,
  ): Promise<Response> {
    if (!script || !entry) throw new PaddockError('forbidden', 'Models can be called only during a turn.')
    const provider = await loadPlugin(entry, {
      fetch: async (url, { body }) =>
        answerAsScripted(api, { url, body: body as string, model: script.model }, script.reply),
    })
    const call = {
      method: request.method ?? '',
      path,
      headers: new Headers(request.headers as Record<string, string>),
      body: await text(request),
    }
    return provider.admit(call, { models: [script.model], providerTools: false }).send({
      access: { name: 'script', baseUrl: 'http://script.invalid', key: undefined },
      maxOutputTokens: undefined,
      signal,
      settle: async ({ usage }) => script.counted(usage?.outputTokens ?? 0),
    })
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.headers.authorization !== `Bearer ${credential}`) return void response.writeHead(401).end()
    const [, place, id = '', path = ''] = /^(\/api\/node\/\w+)\/([\w-]+)(.*)$/.exec(request.url ?? '') ?? []
    if (place === NODE_PATHS.attachments) return void response.end(attachments.get(id))

    const hungUp = new AbortController()
    response.once('close', () => hungUp.abort())
    const reply = await callModel(request, scriptOf(id), path, hungUp.signal).catch((error: unknown) => {
      if (!isPaddockError(error)) throw error
      scriptOf(id)?.refused(`${request.method} ${path}: ${error.message}`)
      return errorReply(path, error)
    })
    response.writeHead(reply.status, { ...Object.fromEntries(reply.headers), [GATEWAY_HEADER]: '1' })
    await pipeline((reply.body ?? []) as AsyncIterable<Uint8Array>, response)
  }

  const server = createServer(
    (request, response) => void serve(request, response).catch(() => response.destroy()),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as AddressInfo
  return { url: `http://127.0.0.1:${port}`, credential, close: () => server.close().closeAllConnections() }
}
