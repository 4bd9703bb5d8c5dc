import { WebSocket } from 'ws'

/** Opens a WebSocket. `status` is 101 if the server took it, and otherwise that of its refusal. */
export function tryWebSocket(url: string, headers: Record<string, string>) {
  const socket = new WebSocket(url.replace('http', 'ws'), { headers }).on('error', () => {})
  const closed = new Promise<number>((resolve) => socket.on('close', resolve))
  const status = new Promise<number>((resolve) => {
    socket.on('open', () => resolve(101))
    socket.on('unexpected-response', (_request, response) => resolve(response.statusCode!))
  })
  return { status, closed, close: () => socket.terminate() }
}
