import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ROOT } from '../root.mjs'

const BUILD_STAMP = join(ROOT, 'dist/.built')
const BUILD_INPUTS = [
  'package.json',
  'package-lock.json',
  'tsconfig.base.json',
  'LICENSE',
  'bin',
  'apps',
  'packages',
  'scripts/build',
]
const NOT_AN_INPUT =
  /^(?:node_modules|\.next(?:-dev)?|generated|test-support|next-env\.d\.ts)$|\.(?:test\.ts|md|tsbuildinfo)$/

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesUnder(path) {
  if (!statSync(join(ROOT, path)).isDirectory()) return [path]
  return readdirSync(join(ROOT, path), { withFileTypes: true })
    .filter(({ name }) => !NOT_AN_INPUT.test(name))
    .flatMap((entry) => (entry.isDirectory() ? filesUnder(join(path, entry.name)) : [join(path, entry.name)]))
}

/** All that a build reads, relative to the checkout. */
export const buildInputs = () => BUILD_INPUTS.flatMap(filesUnder).sort()

/** By content, since git sets file times to the moment of checkout. */
function fingerprint() {
  const hash = createHash('sha256')
  for (const file of buildInputs()) hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)))
  return hash.digest('hex')
}

export const isBuilt = () =>
  existsSync(BUILD_STAMP) &&
  existsSync(join(ROOT, 'apps/web/.next/BUILD_ID')) &&
  readFileSync(BUILD_STAMP, 'utf8') === fingerprint()

/** @param {string} lockfile */
function packagesOf(lockfile) {
  /** @type {unknown} */
  const lock = JSON.parse(readFileSync(join(ROOT, lockfile), 'utf8'))
  return /** @type {{ packages: Record<string, { version?: string, optional?: boolean }> }} */ (lock).packages
}

/** Goes by npm's own record of what it has installed, so it does not matter who ran npm. */
export function isInstalled() {
  const record = 'node_modules/.package-lock.json'
  if (!existsSync(join(ROOT, record))) return false
  const installed = packagesOf(record)
  return Object.entries(packagesOf('package-lock.json'))
    .filter(([path]) => path.includes('node_modules/'))
    .every(([path, wanted]) =>
      installed[path] ? installed[path].version === wanted.version : wanted.optional,
    )
}

/**
 * Only a whole build that ran to its end counts as current.
 * @param {boolean} whole
 * @param {() => Promise<void>} build
 */
export async function recordBuild(whole, build) {
  const inputs = fingerprint()
  rmSync(BUILD_STAMP, { force: true })
  await build()
  mkdirSync(dirname(BUILD_STAMP), { recursive: true })
  if (whole) writeFileSync(BUILD_STAMP, inputs)
}
