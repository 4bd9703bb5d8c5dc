import fs from 'node:fs'
import { release } from 'node:os'
import { ROOT } from '../root.mjs'
import { findProgram } from './find-program.mjs'
import { isBuilt, isInstalled } from './freshness.mjs'
import { fail } from './run.mjs'

const GB = 1e9
const INSTALL_BYTES = 1.5 * GB
const BUILD_BYTES = 0.3 * GB

/**
 * @typedef {object} Machine
 * @property {string} node
 * @property {string} platform
 * @property {string} kernel
 * @property {(program: string) => boolean} has
 * @property {boolean} writable
 * @property {number} freeBytes
 * @property {boolean} installed
 * @property {boolean} built
 */

/**
 * What stops Paddock from starting, and what only stops a part of it.
 * @param {Machine} machine
 */
export function findProblems({ node, platform, kernel, has, writable, freeBytes, installed, built }) {
  const [major = 0, minor = 0] = node.split('.').map(Number)
  const neededBytes = (installed ? 0 : INSTALL_BYTES) + (built ? 0 : BUILD_BYTES)
  const gigabytes = (/** @type {number} */ bytes) => `${(bytes / GB).toFixed(1)} GB`
  const blocking = []
  const limiting = []

  if (major < 20 || (major === 20 && minor < 19))
    blocking.push(`This is Node.js ${node}. Install 20.19 or later.`)
  if (platform === 'win32') {
    blocking.push('Paddock does not run on Windows itself. Run `wsl --install`, and clone it inside WSL 2.')
    return { blocking, limiting: [] }
  }
  if (!installed && !has('npm')) blocking.push('npm is not on PATH. Install it; it comes with Node.js.')
  if (neededBytes > 0 && !writable)
    blocking.push(`You cannot write to ${ROOT}, where Paddock is built. Clone it into a folder of your own.`)
  if (freeBytes < neededBytes)
    blocking.push(
      `The disk of ${ROOT} has ${gigabytes(freeBytes)} free. Make room for ${gigabytes(neededBytes)}.`,
    )

  if (!has('git')) limiting.push('git is not on PATH, so agents cannot work with repositories. Install git.')
  if (platform === 'darwin')
    limiting.push(
      'The sandbox for macOS has never run on a Mac. Read docs/macos.md before you run an agent here.',
    )
  else if (platform !== 'linux')
    limiting.push(
      'The sandbox needs Linux, WSL 2 or macOS, so no agent can run here. Add a Linux machine as a node.',
    )
  // WSL 2's kernels spell it in lower case.
  if (kernel.endsWith('-Microsoft'))
    limiting.push('This is WSL 1, which has no sandbox. In Windows, run `wsl --set-version DISTRIBUTION 2`.')
  return { blocking, limiting }
}

function isWritable() {
  try {
    fs.accessSync(ROOT, fs.constants.W_OK)
    return true
  } catch {
    return false
  }
}

/** Names all that is missing at once, and exits if any of it stops Paddock from starting. */
export function preflight() {
  // A Node too old to have this must still get as far as being told so.
  const disk = fs.statfsSync?.(ROOT)
  const { blocking, limiting } = findProblems({
    node: process.versions.node,
    platform: process.platform,
    kernel: release(),
    has: (program) => findProgram(program) !== undefined,
    writable: isWritable(),
    freeBytes: disk ? disk.bavail * disk.bsize : Infinity,
    installed: isInstalled(),
    built: isBuilt(),
  })
  if (blocking.length > 0) fail(['Paddock cannot start yet:', ...blocking, ...limiting].join('\n  - '))
  for (const problem of limiting) console.error(problem)
}
