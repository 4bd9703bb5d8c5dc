import type { Duplex } from 'node:stream'

const MAX_SPARES = 16

/** Idle sockets that were dialled to this server, by who dialled them. */
export interface SpareSockets {
  add: (key: string, socket: Duplex) => void
  /** The newest, which is the least likely to have died unnoticed. */
  take: (key: string) => Duplex | undefined
  drop: (key: string) => void
}

export function createSpareSockets(): SpareSockets {
  const spares = new Map<string, Duplex[]>()
  const keep = (key: string, sockets: Duplex[]): void => {
    if (sockets.length > 0) spares.set(key, sockets)
    else spares.delete(key)
  }

  return {
    add(key, socket) {
      // The other end stays silent until it is asked something, so anything readable is its goodbye.
      socket.once('readable', () => socket.destroy())
      socket.once('close', () => keep(key, spares.get(key)?.filter((spare) => spare !== socket) ?? []))
      const sockets = [...(spares.get(key) ?? []), socket]
      if (sockets.length > MAX_SPARES) sockets.shift()?.destroy()
      keep(key, sockets)
    },
    take: (key) => spares.get(key)?.pop()?.removeAllListeners('readable'),
    drop: (key) => spares.get(key)?.forEach((socket) => socket.destroy()),
  }
}
