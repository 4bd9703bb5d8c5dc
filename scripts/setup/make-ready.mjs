import { existsSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../root.mjs'
import { isBuilt, isInstalled } from './freshness.mjs'
import { fail, packageBin, run } from './run.mjs'

/** No dependency needs its install script, and Prisma's would download an engine that Paddock never runs. */
const INSTALL = ['ci', '--include=dev', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund']

/** Native programs that Paddock never runs. One has glibc, which is under the LGPL, linked into it. */
const UNUSED_BINARIES = join(ROOT, 'node_modules/@anthropic-ai/sandbox-runtime/vendor')

async function install() {
  console.error('Installing dependencies.')
  if (!(await run('npm', [...INSTALL, '--loglevel=error'])))
    fail('npm could not install the dependencies. Mend what it says above, then run this again.')
}

export async function installIfStale() {
  if (!isInstalled()) await install()
  if (existsSync(UNUSED_BINARIES)) rmSync(UNUSED_BINARIES, { recursive: true })
}

/** Builds the named parts, or everything. @param {string[]} parts */
export const build = (...parts) => run(process.execPath, ['--import=tsx', 'scripts/build/main.ts', ...parts])

/** Installs and builds, each only if it is stale. */
export async function makeReady() {
  await installIfStale()
  if (!isBuilt() && !(await build())) fail('The build failed. Mend what it says above, then run this again.')
  // npm links the programs of a package's dependencies, but not the package's own.
  if (!existsSync(packageBin('paddock'))) symlinkSync('../../bin/paddock.js', packageBin('paddock'))
}
