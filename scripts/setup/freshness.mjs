import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ROOT } from '../root.mjs'

const INSTALL_STAMP = join(ROOT, 'node_modules/.paddock-installed')
const BUILD_STAMP = join(ROOT, 'dist/.built')
const BUILD_INPUTS = [
  'package.json',
  'package-lock.json',
  'tsconfig.base.json',
  'bin',
  'apps',
  'packages',
  'scripts/build',
]
const NOT_AN_INPUT =
  /^(?:node_modules|\.next|generated|test-support|next-env\.d\.ts)$|\.(?:test\.ts|md|tsbuildinfo)$/

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesUnder(path) {
  if (/\.json$/.test(path)) return [path]
  return readdirSync(join(ROOT, path), { withFileTypes: true })
    .filter(({ name }) => !NOT_AN_INPUT.test(name))
    .flatMap((entry) => (entry.isDirectory() ? filesUnder(join(path, entry.name)) : [join(path, entry.name)]))
}

/** By content, since git sets file times to the moment of checkout. @param {string[]} paths */
function fingerprint(paths) {
  const hash = createHash('sha256')
  for (const file of paths.flatMap(filesUnder).toSorted())
    hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)))
  return hash.digest('hex')
}

/** @param {string} stamp @param {string[]} inputs */
function isCurrent(stamp, inputs) {
  return existsSync(stamp) && readFileSync(stamp, 'utf8') === fingerprint(inputs)
}

export const isInstalled = () => isCurrent(INSTALL_STAMP, ['package-lock.json'])
export const isBuilt = () =>
  isCurrent(BUILD_STAMP, BUILD_INPUTS) && existsSync(join(ROOT, 'apps/web/.next/BUILD_ID'))

export function recordInstall() {
  writeFileSync(INSTALL_STAMP, fingerprint(['package-lock.json']))
}

/**
 * Only a whole build that ran to its end counts as current.
 * @param {boolean} whole
 * @param {() => Promise<void>} build
 */
export async function recordBuild(whole, build) {
  const inputs = fingerprint(BUILD_INPUTS)
  rmSync(BUILD_STAMP, { force: true })
  await build()
  mkdirSync(dirname(BUILD_STAMP), { recursive: true })
  if (whole) writeFileSync(BUILD_STAMP, inputs)
}
