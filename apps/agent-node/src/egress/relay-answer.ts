import type { IncomingMessage, ServerResponse } from 'node:http'
import { type Duplex, type Transform, pipeline } from 'node:stream'
import { createBrotliDecompress, createUnzip } from 'node:zlib'
import { maskBody, maskHeaders } from './echo-mask'
import { maskFrames } from './mask-frames'
import { endToEndHeaders } from './relay'

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
])

/** For a host that compresses though it was asked not to. Throws for a coding that could hide a value. */
function decoderFor(
  method: string | undefined,
  { statusCode, headers }: IncomingMessage,
): Transform | undefined {
  if (method === 'HEAD' || statusCode === 204 || statusCode === 304) return undefined
  if (!/^(?:chunked)?$/i.test(headers['transfer-encoding'] ?? ''))
    throw new Error('its transfer coding cannot be checked for secrets')
  const coding = headers['content-encoding']?.toLowerCase() || 'identity'
  if (coding === 'identity' || headers['content-length'] === '0') return undefined
  const create = DECODERS.get(coding)
  if (!create) throw new Error('its content coding cannot be checked for secrets')
  return create()
}

/** Streams a bound host's answer to the sandbox, without the values. Its status text and trailers are dropped. */
export function relayAnswer(answer: IncomingMessage, response: ServerResponse, spellings: string[]): void {
  const decoder = decoderFor(response.req.method, answer)
  const dropped = ['transfer-encoding', 'trailer', 'accept-ranges', 'alt-svc']
  if (decoder) dropped.push('content-encoding', 'content-length')
  const headers = maskHeaders(endToEndHeaders(answer, ...dropped), spellings)
  response.writeHead(answer.statusCode ?? 502, headers).flushHeaders()
  pipeline([answer, ...(decoder ? [decoder] : []), maskBody(spellings), response], () => undefined)
}

/** The same for a WebSocket that the host has accepted. */
export function relayUpgrade(
  answer: IncomingMessage,
  upstream: Duplex,
  client: Duplex,
  spellings: string[],
): void {
  const lines = maskHeaders(answer.rawHeaders, spellings).map((text, index) =>
    index % 2 === 0 ? `${text}: ` : `${text}\r\n`,
  )
  client.write(`HTTP/1.1 101 Switching Protocols\r\n${lines.join('')}\r\n`, 'latin1')
  const frames = maskFrames(spellings)
  pipeline(upstream, frames, (error) => error && client.destroy())
  frames.pipe(client).pipe(upstream)
  client.once('close', () => upstream.destroy())
}
