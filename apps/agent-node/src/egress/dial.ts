import { once } from 'node:events'
import { type Socket, connect, isIPv4 } from 'node:net'

const NEXT_ADDRESS_AFTER_MS = 4000
const GIVE_UP_AFTER_MS = 30_000

async function attempt(host: string, port: number, timeoutMs: number, signal: AbortSignal): Promise<Socket> {
  signal.throwIfAborted()
  const socket = connect({
    host,
    port,
    allowHalfOpen: true,
    noDelay: true,
    keepAlive: true,
    keepAliveInitialDelay: 60_000,
  })
  // Whoever uses the socket learns of a fault from its `close`.
  socket.on('error', () => undefined)
  const timer = setTimeout(() => socket.destroy(new Error('timed out')), timeoutMs)
  try {
    await once(socket, 'connect', { signal })
    return socket
  } catch (error) {
    socket.destroy()
    throw error
  } finally {
    clearTimeout(timer)
  }
}

/** Tries up to two addresses of each family, IPv4 first, and fails with the first one's error. */
export async function dial(addresses: string[], port: number, signal: AbortSignal): Promise<Socket> {
  const candidates = [
    ...addresses.filter((address) => isIPv4(address)).slice(0, 2),
    ...addresses.filter((address) => !isIPv4(address)).slice(0, 2),
  ]
  let firstError: unknown
  for (const [index, address] of candidates.entries()) {
    const isLast = index === candidates.length - 1
    try {
      return await attempt(address, port, isLast ? GIVE_UP_AFTER_MS : NEXT_ADDRESS_AFTER_MS, signal)
    } catch (error) {
      firstError ??= error
    }
  }
  throw firstError
}
