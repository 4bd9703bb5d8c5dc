import type { IncomingHttpHeaders } from 'node:http'
import { PaddockError } from '@paddock/contracts/errors'
import { isLoopbackUrl } from '../config'

/**
 * Refuses what a page from another origin made a browser send. Browsers name the origin on every
 * WebSocket and on all but GET and HEAD; programs name none, and have no cookie to be tricked into sending.
 */
export function checkOrigin({ origin }: IncomingHttpHeaders, publicUrl: string): void {
  if (origin === undefined || origin === publicUrl || isSameLoopback(origin, publicUrl)) return
  throw new PaddockError(
    'forbidden',
    `This page is at ${origin}, but the server's address is ${publicUrl}. ` +
      'Open that address, or restart the server with PADDOCK_PUBLIC_URL set to the one that you use.',
  )
}

/** `localhost:7420` and `127.0.0.1:7420` are the same server. */
function isSameLoopback(origin: string, publicUrl: string): boolean {
  if (!isLoopbackUrl(origin) || !isLoopbackUrl(publicUrl)) return false
  const [given, own] = [new URL(origin), new URL(publicUrl)]
  return given.port === own.port && given.protocol === own.protocol
}
