import { EventEmitter, once } from 'node:events'

/** Lets code wait until a condition holds, checking it again whenever someone says that things have changed. */
export interface Gate {
  changed: () => void
  /** Rejects with the signal's own reason. */
  until: (holds: () => boolean, signal: AbortSignal) => Promise<void>
}

export function createGate(): Gate {
  const emitter = new EventEmitter().setMaxListeners(0)
  return {
    changed: () => void emitter.emit('change'),
    async until(holds, signal) {
      for (signal.throwIfAborted(); !holds(); signal.throwIfAborted()) {
        await once(emitter, 'change', { signal }).catch(() => {})
      }
    },
  }
}
