// `npm start [-- FLAGS OF paddock up]`. It runs before anything is installed, so it needs nothing but Node.
import { endWithParent } from './setup/end-with-parent.mjs'
import { addToolsToPath } from './setup/find-program.mjs'
import { getBubblewrap } from './setup/get-bubblewrap.mjs'
import { makeReady } from './setup/make-ready.mjs'
import { preflight } from './setup/preflight.mjs'

endWithParent()
preflight()
// First, so that sudo asks for a password while somebody is still looking.
getBubblewrap()
await makeReady()

addToolsToPath()
// npm moves to the top of the checkout, but a path in a flag is relative to where it was typed.
process.chdir(process.env.INIT_CWD ?? '.')
process.argv.splice(2, 0, 'up')
await import('../bin/paddock.js')
