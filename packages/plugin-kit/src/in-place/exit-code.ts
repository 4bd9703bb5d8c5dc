import type { ChildProcess } from 'node:child_process'
import { constants } from 'node:os'

/** As a shell reports it: the code, or 128 plus a signal's number. */
export function exitCodeOf(child: ChildProcess): Promise<number> {
  return new Promise((resolve) => {
    child.once('exit', (code, signal) => resolve(code ?? 128 + constants.signals[signal ?? 'SIGKILL']))
  })
}
