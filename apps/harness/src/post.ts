import { Agent, type IncomingMessage, request } from 'node:http'

/** Its own agent, so that proxy variables never apply: every peer is a loopback door. */
const agent = new Agent({ keepAlive: true, timeout: 4000 })

interface Post {
  headers: Record<string, string>
  body: string
  signal?: AbortSignal | undefined
  /** How long the peer may stay silent. Default: for ever. */
  silenceMs?: number
}

/** Used in place of `fetch`, which gives up after five silent minutes and compiles a WebAssembly parser first. */
export function post(url: string, { headers, body, signal, silenceMs = 0 }: Post): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const call = request(url, { method: 'POST', agent, headers, signal }, resolve)
    call.setTimeout(silenceMs, () => call.destroy(new Error(`Nothing arrived for ${silenceMs / 1000} s.`)))
    call.on('error', reject)
    call.end(body)
  })
}
