import { existsSync, readFileSync } from 'node:fs'
import { setFlagsFromString } from 'node:v8'
import { Script } from 'node:vm'

// Starts the bundle named on the command line from the V8 code cache that the build left beside it.
// Another version of Node.js ignores that cache and compiles as usual.
const filename = String(process.argv[2])
const cache = `${filename}.cache`
const script = new Script(readFileSync(filename, 'utf8'), {
  filename,
  cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
})

// A young generation that stays small saves about 10 MB. But a changed flag voids every code cache,
// Node's own too, so the large built-in modules load first. Reading `Response` loads the largest.
for (const name of ['child_process', 'crypto', 'fs/promises', 'http', 'stream/web']) require(`node:${name}`)
Reflect.get(globalThis, 'Response')
setFlagsFromString('--semi-space-growth-factor=1')

const start = script.runInThisContext() as (load: NodeJS.Require) => void
start(require)
