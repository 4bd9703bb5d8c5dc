import { spawnSync } from 'node:child_process'
import { findProgram } from './find-program.mjs'

/** For each package manager, its commands in order. */
const INSTALLS = {
  'apt-get': ['apt-get update', 'apt-get install -y bubblewrap'],
  dnf: ['dnf install -y bubblewrap'],
  yum: ['yum install -y bubblewrap'],
  pacman: ['pacman -S --noconfirm bubblewrap'],
  zypper: ['zypper install -y bubblewrap'],
  apk: ['apk add bubblewrap'],
}

/** sudo can ask for a password only on a terminal. */
function canSudo() {
  if (!findProgram('sudo')) return false
  return process.stdin.isTTY || spawnSync('sudo', ['-n', 'true'], { stdio: 'ignore' }).status === 0
}

/** Installs the sandbox's program where it may, and otherwise says how. The server starts either way. */
export function getBubblewrap() {
  if (process.platform !== 'linux' || findProgram('bwrap')) return
  const lack = 'Agents run in a sandbox made by bubblewrap, which is not installed.'
  const steps = Object.entries(INSTALLS).find(([program]) => findProgram(program))?.[1]
  if (!steps) return console.error(`${lack} Install your system's bubblewrap package.`)

  const isRoot = process.getuid?.() === 0
  const commands = steps.map((step) => (isRoot ? step : `sudo ${step}`))
  const shown = `\n  ${commands.join(' && ')}\n`
  if (!isRoot && !canSudo()) return console.error(`${lack} To install it, run:${shown}`)

  console.error(`${lack} Installing it now, with:${shown}`)
  // One broken source fails `apt-get update`, and need not stop the install.
  spawnSync('/bin/sh', ['-c', commands.join('; ')], { stdio: [process.stdin.isTTY ? 0 : 'ignore', 2, 2] })
  if (!findProgram('bwrap'))
    console.error(`That failed, so no agent can run on this machine yet. To try again, run:${shown}`)
}
