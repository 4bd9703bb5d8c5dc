import { note, outliveOutput } from '../terminal/output'

const STUCK_MS = 15_000
/** npm passes on a Ctrl-C that the terminal has also sent to us, so one key press can arrive twice. */
const ECHO_MS = 500

function forceExit(reason: string): never {
  note(reason)
  process.exit(1)
}

/** Aborts on SIGINT, SIGTERM and SIGHUP. After that, another signal or a stuck close forces the exit. */
export function stopOnSignal(): AbortController {
  const stop = new AbortController()
  let stoppedAt = 0
  stop.signal.addEventListener('abort', () => {
    stoppedAt = performance.now()
    setTimeout(() => forceExit('Stopping took too long, so the exit was forced.'), STUCK_MS).unref()
  })
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      if (!stop.signal.aborted) stop.abort()
      else if (performance.now() - stoppedAt > ECHO_MS) forceExit('Stopped without waiting.')
    })
  }
  outliveOutput()
  return stop
}

export function whenAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve()
    else signal.addEventListener('abort', () => resolve(), { once: true })
  })
}
