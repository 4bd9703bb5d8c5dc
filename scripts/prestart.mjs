// The `start` script uses `exec`, so that npm's signals reach Paddock and not a shell. Windows has no `exec`.
import { preflight } from './setup/preflight.mjs'

if (process.platform === 'win32') preflight()
