import { type IncomingMessage, STATUS_CODES } from 'node:http'
import type { Duplex } from 'node:stream'
import { HTTP_STATUS, type PaddockError } from '@paddock/contracts/errors'
import type { Visit } from '../authz/authorize'

/** A path at which a request becomes a socket. `handle` throws to refuse. */
export interface Upgrade {
  path: string
  handle: (request: IncomingMessage, socket: Duplex, head: Buffer, visit: Visit) => void | Promise<void>
}

export function acceptUpgrade(socket: Duplex, protocol: string): void {
  socket.write(`HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: ${protocol}\r\n\r\n`)
}

export function refuseUpgrade(socket: Duplex, { code, message }: PaddockError): void {
  const status = HTTP_STATUS[code]
  const body = JSON.stringify({ error: { code, message } })
  const headers = `Connection: close\r\nContent-Type: application/json\r\nContent-Length: ${Buffer.byteLength(body)}`
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${body}`, () =>
    socket.destroy(),
  )
}
