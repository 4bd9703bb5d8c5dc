import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import type { CallOutcome } from '@paddock/contracts/model'
import { onTestFinished } from 'vitest'
import type { CallPolicy, ModelCall, Provider, ProviderAccess, SendOptions } from '../provider'
import { type JsonObject, objectOf, parseJson } from '../wire/json'

export const KEY = 'sk-test/0123456789abcdef'
export const MODEL = 'model-1'
export const POLICY: CallPolicy = { models: [MODEL], providerTools: false }

export interface Received {
  url: string
  headers: IncomingHttpHeaders
  body: JsonObject
}
export type Answer = (response: ServerResponse, request: Received) => void

export interface FakeApi {
  access: ProviderAccess
  received: Received[]
  stop: () => Promise<void>
}

/** A loopback server that stands for a model API until the test ends. */
export async function startFakeApi(answer: Answer): Promise<FakeApi> {
  const received: Received[] = []
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const entry = { url: request.url ?? '', headers: request.headers, body: objectOf(parseJson(body)) }
      received.push(entry)
      answer(response, entry)
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const stop = (): Promise<void> =>
    new Promise((resolve) => server.close(() => resolve()).closeAllConnections())
  onTestFinished(stop)
  const { port } = server.address() as AddressInfo
  return { access: { name: 'work', baseUrl: `http://127.0.0.1:${port}`, key: KEY }, received, stop }
}

export function answerJson(status: number, body: unknown, headers: Record<string, string> = {}): Answer {
  return (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
}

export function answerPage(status: number): Answer {
  return (response) => response.writeHead(status, { 'content-type': 'text/html' }).end('<html>Home</html>')
}

export function openStream(response: ServerResponse): ServerResponse {
  return response.writeHead(200, { 'content-type': 'text/event-stream' })
}

export function asEvents(...events: unknown[]): string {
  return events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')
}

export function post(path: string, body: unknown, headers: Record<string, string> = {}): ModelCall {
  return { method: 'POST', path, headers: new Headers(headers), body: JSON.stringify(body) }
}

/** Admits and sends a call. `outcomes` grows each time that the call is settled. */
export async function relay(
  provider: Provider,
  call: ModelCall,
  { policy = POLICY, ...options }: Partial<SendOptions> & { access: ProviderAccess; policy?: CallPolicy },
): Promise<{ response: Response; outcomes: CallOutcome[] }> {
  const outcomes: CallOutcome[] = []
  const response = await provider.admit(call, policy).send({
    maxOutputTokens: undefined,
    signal: new AbortController().signal,
    settle: async (outcome) => void outcomes.push(outcome),
    ...options,
  })
  return { response, outcomes }
}
