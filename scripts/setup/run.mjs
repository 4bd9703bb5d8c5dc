import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import { join } from 'node:path'
import { ROOT } from '../root.mjs'

const STOP_SIGNALS = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])

/** A program that one of the checkout's packages provides. @param {string} name */
export const packageBin = (name) => join(ROOT, 'node_modules/.bin', name)

/**
 * Runs a program in the checkout, and says whether it succeeded. It prints to stderr, because stdout belongs
 * to `paddock up --json` and `npm pack --json`. A stop signal ends it, all that it started, and this process.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export async function run(command, args, options) {
  const child = spawn(command, args, { cwd: ROOT, stdio: ['ignore', 2, 2], detached: true, ...options })
  /** @type {NodeJS.Signals | undefined} */
  let stoppedBy
  /** @param {NodeJS.Signals} signal */
  const stop = (signal) => {
    if (child.pid) process.kill(-child.pid, stoppedBy ? 'SIGKILL' : signal)
    stoppedBy = signal
  }
  for (const signal of STOP_SIGNALS) process.on(signal, stop)
  await once(child, 'exit').catch((error) => console.error(String(error)))
  for (const signal of STOP_SIGNALS) process.off(signal, stop)
  if (stoppedBy) process.exit(128 + constants.signals[stoppedBy])
  return child.exitCode === 0
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message)
  process.exit(1)
}
