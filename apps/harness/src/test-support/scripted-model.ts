import { once } from 'node:events'
import { type RequestListener, type ServerResponse, createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { type FixtureFileResponse, LLMock } from '@copilotkit/aimock'
import { onTestFinished } from 'vitest'

export const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='

/** A reply for aimock to put on the wire, and optionally a way to deliver it badly. */
type Step =
  | FixtureFileResponse
  | { reply: FixtureFileResponse; deliver: (body: string, response: ServerResponse) => void }

export function call(name: string, input: object, id?: string) {
  return { name, arguments: JSON.stringify(input), id }
}

export function refusal(status: number, message: string, headers: Record<string, string> = {}): Step {
  return {
    reply: { content: 'unused' },
    deliver: (_body, response) =>
      response.writeHead(status, headers).end(JSON.stringify({ error: { message } })),
  }
}

export async function listen(listener: (...args: Parameters<RequestListener>) => Promise<void>) {
  const server = createServer((request, response) => void listener(request, response)).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => {
    server.closeAllConnections()
    server.close()
  })
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

/** aimock, answering with `steps` in order, behind a relay that keeps each request as it was on the wire. */
export async function scriptedModel(...steps: Step[]) {
  const requests: { path: string; raw: string; body: ReturnType<typeof JSON.parse> }[] = []
  const step = () =>
    steps[requests.length - 1] ?? { error: { message: 'The script has ended.' }, status: 400 }
  const mock = new LLMock({ host: '127.0.0.1', port: 0 })
  mock.on({ predicate: () => true }, () => {
    const current = step()
    return ('deliver' in current ? current.reply : current) as never
  })
  await mock.start()
  onTestFinished(() => mock.stop())

  const url = await listen(async (request, response) => {
    const raw = await text(request)
    requests.push({ path: request.url!, raw, body: JSON.parse(raw) })
    const current = step()
    const reply = await fetch(mock.url + request.url, { method: 'POST', body: raw })
    const body = await reply.text()
    response.statusCode = reply.status
    response.setHeader('content-type', reply.headers.get('content-type')!)
    if ('deliver' in current) current.deliver(body, response)
    else response.end(body)
  })
  return { url, requests }
}
