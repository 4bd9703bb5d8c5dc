#!/usr/bin/env node
// Kept to syntax that an old Node can read, so that it gets as far as saying so.
import { existsSync } from 'fs'

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
const cli = new URL('../dist/cli/index.js', import.meta.url)

if (major < 20 || (major === 20 && minor < 19)) {
  process.stderr.write(`Paddock needs Node.js 20.19 or later, and this is ${process.version}. Upgrade it.\n`)
  process.exitCode = 1
} else if (existsSync(cli)) {
  void import(cli.href)
} else {
  process.stderr.write(
    'Paddock has not been built. Run `npm run build` in its checkout, or install it again.\n',
  )
  process.exitCode = 1
}
