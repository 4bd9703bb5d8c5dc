// `npm run dev [-- FLAGS OF paddock up]`
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { ROOT } from '../root.mjs'
import { endWithParent } from '../setup/end-with-parent.mjs'
import { addToolsToPath } from '../setup/find-program.mjs'
import { buildInputs } from '../setup/freshness.mjs'
import { getBubblewrap } from '../setup/get-bubblewrap.mjs'
import { build, installIfStale } from '../setup/make-ready.mjs'
import { preflight } from '../setup/preflight.mjs'
import { staleParts } from './stale-parts.mjs'

/** It polls, because Node 20's recursive watch loses a file that an editor saves by renaming. */
const LOOK_EVERY_MS = 400

/** @type {Map<string, number | undefined>} */
let seen = new Map()

function changedFiles() {
  const before = seen
  const modified = (/** @type {string} */ path) =>
    statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs
  seen = new Map(buildInputs().map((path) => [path, modified(path)]))
  return [...new Set([...before.keys(), ...seen.keys()])].filter(
    (path) => before.get(path) !== seen.get(path),
  )
}

/** Starts `paddock up`, and returns the way to stop it. */
function startPaddock() {
  const args = [join(ROOT, 'bin/paddock.js'), 'up', '--dev', ...process.argv.slice(2)]
  const env = { ...process.env, PADDOCK_HOME: join(ROOT, '.dev-home') }
  const child = spawn(process.execPath, args, { env, stdio: 'inherit' })
  const exited = once(child, 'exit')
  child.once(
    'exit',
    (code) => code && console.error('Paddock has ended. It starts again at the next change.'),
  )
  return async () => {
    child.kill()
    await exited
  }
}

endWithParent()
preflight()
getBubblewrap()
await installIfStale()
addToolsToPath()

const stopping = new AbortController()
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort())

let stopPaddock = async () => {}
/** Kept until a build succeeds. @type {string[]} */
let unbuilt = []
while (!stopping.signal.aborted) {
  const stale = staleParts(changedFiles())
  if (stale.length > 0) {
    await stopPaddock()
    unbuilt = [...new Set([...unbuilt, ...stale])]
    if (await build(...unbuilt)) {
      unbuilt = []
      stopPaddock = startPaddock()
    } else console.error('The build failed. It runs again at the next change.')
  }
  await sleep(LOOK_EVERY_MS)
}
await stopPaddock()
