import { createHmac, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { type IncomingMessage, type RequestOptions, request } from 'node:http'
import { connect } from 'node:net'

export interface Endpoint {
  port: number
  /** Only the shim and the program that it started know this. */
  key: string
}

const PROOF_MS = 10_000
const MAX_PROOF_BYTES = 1024

function unproved(why: string): Error {
  return new Error(
    `The endpoint did not prove itself at GET /_paddock/proof (${why}), so nothing was sent to it.`,
  )
}

async function readProof(reply: IncomingMessage): Promise<string> {
  let text = ''
  for await (const chunk of reply.setEncoding('utf8')) {
    text += String(chunk)
    if (text.length > MAX_PROOF_BYTES) break
  }
  return text.trim().toLowerCase()
}

/**
 * Anything in the sandbox can listen on a port that the harness has left. So the key and the text go out only on a
 * connection over which the other end has just shown that it knows the key already.
 */
export async function postOnceProved(
  { port, key }: Endpoint,
  { bearer = key, body, signal }: { bearer?: string; body: object; signal?: AbortSignal },
): Promise<IncomingMessage> {
  const socket = connect({ port, host: '127.0.0.1', noDelay: true, signal }).on('error', () => {})
  await once(socket, 'connect')

  async function send(options: RequestOptions, content?: string): Promise<IncomingMessage> {
    const sent = request({ ...options, port, host: '127.0.0.1', createConnection: () => socket })
    return ((await once(sent.on('error', () => {}).end(content), 'response')) as [IncomingMessage])[0]
  }

  const challenge = randomBytes(32).toString('hex')
  const deadline = setTimeout(() => socket.destroy(unproved('no answer in time')), PROOF_MS)
  try {
    const reply = await send({
      path: `/_paddock/proof?challenge=${challenge}`,
      headers: { connection: 'keep-alive' },
    })
    if (reply.statusCode !== 200) throw unproved(`status ${reply.statusCode}`)
    if ((await readProof(reply)) !== createHmac('sha256', key).update(challenge).digest('hex'))
      throw unproved('a wrong HMAC')
    // The HTTP client lets go of the socket a moment after the reply's end.
    await new Promise(setImmediate)
    if (!socket.writable) throw unproved('it closed the connection, which must stay open for the request')
  } catch (error) {
    socket.destroy()
    throw error
  } finally {
    clearTimeout(deadline)
  }
  const headers = { authorization: `Bearer ${bearer}`, 'content-type': 'application/json' }
  return send({ method: 'POST', path: '/v1/chat/completions', headers }, JSON.stringify(body))
}
