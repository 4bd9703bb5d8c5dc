import { PaddockError } from '@paddock/contracts/errors'
import type { Program } from '@paddock/plugin-kit/sandbox'

/** The descriptors that bubblewrap starts with, after the standard three. */
export const FD = { ipc: 3, ready: 4, args: 5, firstInput: 6 } as const

export const START_SCRIPT = '/.paddock-start'

/** Listens inside the network namespace, sends each listening socket out, and ends when told to. */
const DOOR_OPENER = `
process.on('disconnect', () => process.exit(0))
for (const port of process.argv.slice(1).map(Number)) {
  const server = require('node:net').createServer()
  server.on('error', (error) => { console.error(error.message); process.exit(1) })
  server.listen(port, '127.0.0.1', () => process.send(port, server))
}`

/** Shells refuse or rewrite these, so `env` sets them. None is a name that a secret goes by. */
const SHELL_OWNED = /^(?:E?UID|PPID|GROUPS|OPTIND|RANDOM|SECONDS|LINENO|SHELLOPTS|BASHOPTS|SHLVL)$/

export function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`
}

/**
 * The first thing that runs in the sandbox. It sets the program's environment only after the door opener
 * has ended and its channel is closed, so that nothing an agent chose can reach the node through it.
 */
export function writeStartScript(input: {
  runtime: string
  ports: number[]
  workdir: string
  program: Program
}): string {
  const variables = Object.entries(input.program.env)
  const misnamed = variables.find(([name]) => !/^[A-Za-z_]\w*$/.test(name))
  if (misnamed) {
    throw new PaddockError('invalid', `"${misnamed[0]}" cannot name a variable. Use letters, digits and _.`)
  }
  const exported = variables.filter(([name]) => !SHELL_OWNED.test(name)).map((pair) => pair.join('='))
  const owned = variables.filter(([name]) => SHELL_OWNED.test(name)).map((pair) => pair.join('='))
  const command = [...(owned.length > 0 ? ['/usr/bin/env', ...owned] : []), ...input.program.command]
  const opener = [input.runtime, '-e', DOOR_OPENER, ...input.ports.map(String)]

  const script = [
    'set -e',
    ...(input.ports.length > 0 ? [`${opener.map(quote).join(' ')} </dev/null >&2`] : []),
    `cd ${quote(input.workdir)}`,
    // These fail if the node died before --die-with-parent took hold.
    `echo >&${FD.ready}`,
    `read _ <&${FD.ready}`,
    `exec ${FD.ipc}>&- ${FD.ready}>&-`,
    'unset PATH OLDPWD NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE',
    ...exported.map((assignment) => `export ${quote(assignment)}`),
    `exec ${command.map(quote).join(' ')}`,
  ].join('\n')
  if (script.includes('\0')) {
    throw new PaddockError('invalid', 'A command or a variable holds a NUL character. Remove it.')
  }
  return `${script}\n`
}
