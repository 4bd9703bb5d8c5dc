import type { WebSocket } from 'ws'

/** Below the minute after which proxies cut a silent connection. */
const PING_MS = 20_000

/** Ends a socket whose other end has gone without saying so. */
export function keepAlive(socket: WebSocket): void {
  let heard = true
  const hear = (): void => void (heard = true)
  const timer = setInterval(() => {
    if (!heard) return socket.terminate()
    heard = false
    socket.ping()
  }, PING_MS)
  socket.on('pong', hear).on('message', hear)
  socket.once('close', () => clearInterval(timer))
}
