// A harness that serves chat completions. Paddock's shim speaks ACP for it.
import { createHmac } from 'node:crypto'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { callBridge, runTurn } from './loop.mjs'

const { PADDOCK_ENDPOINT_PORT: PORT, PADDOCK_ENDPOINT_KEY: KEY } = process.env

async function use(tool, input, perform) {
  // The bridge asks for its own tools.
  if (tool !== 'run') return (await perform()).output
  const { id, allowed, reason } = await callBridge('/ask', { tool, input })
  if (!allowed) return `Denied. ${reason}`
  const result = await perform()
  await callBridge('/result', { id, ...result })
  return result.output
}

async function complete(request, response) {
  const { user, messages } = await json(request)
  const left = new AbortController()
  response.once('close', () => left.abort()).writeHead(200, { 'content-type': 'text/event-stream' })
  const send = (data) => response.write(`data: ${JSON.stringify(data)}\n\n`)
  const say = (content) => send({ choices: [{ delta: { content } }] })
  await runTurn(user, messages.at(-1).content, {
    instructions: messages[0].content,
    signal: left.signal,
    say,
    use,
  }).then(
    () => send({ choices: [{ delta: {}, finish_reason: 'stop' }] }),
    ({ message }) => send({ error: { message } }),
  )
  response.end('data: [DONE]\n\n')
}

createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost')
  if (pathname === '/_paddock/proof')
    response.end(
      createHmac('sha256', KEY)
        .update(searchParams.get('challenge') ?? '')
        .digest('hex'),
    )
  else if (request.headers.authorization === `Bearer ${KEY}`)
    complete(request, response).catch(() => response.destroy())
  else response.writeHead(401).end()
}).listen(Number(PORT), '127.0.0.1')
