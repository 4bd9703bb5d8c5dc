import { PaddockError } from '@paddock/contracts/errors'
import type { Order } from './keeper-protocol'
import { WITNESS } from './witness'

/** What confines the program, which decides how its doors open and how its processes are found. */
export type Means = 'namespaces' | 'seatbelt' | 'nothing'

/** The descriptors that the first shell starts with, after the standard three. */
export const FD = { ipc: 3, control: 4, script: 5, witness: 6 } as const

/** The script holds the program's variables, so it comes through a pipe and is in no argument and no file. */
export const RUN_START_SCRIPT = `eval "$(cat <&${FD.script})"`

/** Listens inside the network namespace, sends each listening socket out, and ends when told to. */
const DOOR_OPENER = `
process.on('disconnect', () => process.exit(0))
for (const port of process.argv.slice(1).map(Number)) {
  const server = require('node:net').createServer()
  server.on('error', (error) => { console.error(error.message); process.exit(1) })
  server.listen(port, '127.0.0.1', () => process.send(port, server))
}`

/** Shells refuse or rewrite these, so `env` sets them. None is a name that a secret goes by. */
const SHELL_OWNED = /^(?:E?UID|PPID|GROUPS|OPTIND|RANDOM|SECONDS|LINENO|SHELLOPTS|BASHOPTS|SHLVL)=/

const quote = (...words: string[]): string =>
  words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ')

function preparation({ ports }: Order, means: Means): string[] {
  if (means === 'seatbelt')
    return [`/bin/sh -c ${quote(WITNESS)} <&${FD.witness} >&${FD.witness} 2>/dev/null ${FD.control}>&- &`]
  if (means === 'nothing' || ports.length === 0) return []
  return [`${quote(process.execPath, '-e', DOOR_OPENER, ...ports.map(String))} </dev/null >&2`]
}

/** The program's variables are set last, so that none of them reaches the door opener or the witness. */
export function writeStartScript(order: Order, means: Means): string {
  const misnamed = Object.keys(order.env).find((name) => !/^[A-Za-z_]\w*$/.test(name))
  if (misnamed !== undefined)
    throw new PaddockError('invalid', `"${misnamed}" cannot name a variable. Use letters, digits and _.`)
  const variables = Object.entries(order.env).map((pair) => pair.join('='))
  const owned = variables.filter((variable) => SHELL_OWNED.test(variable))
  const script = [
    'set -e',
    `cd ${quote(order.workdir)}`,
    ...preparation(order, means),
    `echo >&${FD.control}`,
    `read -r _ <&${FD.control}`,
    `exec ${Object.values(FD)
      .map((fd) => `${fd}>&-`)
      .join(' ')}`,
    'unset PATH OLDPWD NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE',
    ...variables.filter((variable) => !SHELL_OWNED.test(variable)).map((pair) => `export ${quote(pair)}`),
    `exec ${quote(...(owned.length > 0 ? ['/usr/bin/env', ...owned] : []), ...order.command)}`,
  ].join('\n')
  if (script.includes('\0'))
    throw new PaddockError('invalid', 'A command or a variable holds a NUL character. Remove it.')
  return `${script}\n`
}
