import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { shellQuote } from '../lending/lend-command'
import { SUPPORT_DIR } from './places'

/**
 * Node before 22.21 and 24 ignores NODE_USE_ENV_PROXY. There, the first `fetch` swaps undici's global
 * dispatcher for one that tunnels through the proxy. A program that never fetches loads nothing more.
 */
const FETCH_PROXY = `'use strict'
const DISPATCHER = Symbol.for('undici.globalDispatcher.1')
const plainFetch = globalThis.fetch

function connect({ hostname, protocol, port, servername }, done) {
  const host = hostname.replace(/^\\[|\\]$/g, '')
  const secure = protocol === 'https:'
  const target = { host, port: Number(port) || (secure ? 443 : 80) }
  const settle = (error, socket) => { done?.(error, socket); done = undefined }
  const opened = (socket) => {
    socket.setNoDelay().on('error', settle)
    if (!secure) return settle(null, socket)
    const name = servername || (require('node:net').isIP(host) ? undefined : host)
    const tls = require('node:tls').connect({ socket, host, servername: name, ALPNProtocols: ['http/1.1'] })
    tls.on('error', settle).once('secureConnect', () => settle(null, tls))
  }
  const proxy = secure ? process.env.https_proxy : process.env.http_proxy
  if (!proxy || (process.env.no_proxy ?? '').split(',').includes(host)) {
    const socket = require('node:net').connect(target, () => opened(socket)).on('error', settle)
    return
  }
  const path = (host.includes(':') ? '[' + host + ']' : host) + ':' + target.port
  const request = require('node:http').request(proxy, { method: 'CONNECT', path, agent: false })
  request.on('error', settle).end()
  request.on('connect', (response, socket, reason) => {
    if (response.statusCode === 200) return opened(socket)
    socket.on('data', (chunk) => (reason += chunk)).on('error', settle)
    socket.on('close', () => settle(new Error(String(reason).trim())))
  })
}

if (plainFetch && !process.allowedNodeEnvironmentFlags.has('--use-env-proxy')) {
  let swapped = false
  globalThis.fetch = function fetch(...args) {
    if (!swapped) {
      swapped = true
      void Response // Loads undici, which sets its default dispatcher.
      const Agent = globalThis[DISPATCHER]?.constructor
      if (Agent?.name === 'Agent') globalThis[DISPATCHER] = new Agent({ connect })
    }
    return plainFetch(...args)
  }
}
`

const FETCH_PROXY_FILE = 'fetch-proxy.cjs'
export const FETCH_PROXY_OPTION = `--require ${SUPPORT_DIR}/${FETCH_PROXY_FILE}`

const ownNpm = (): string => join(dirname(process.execPath), '../lib/node_modules/npm')

/** Paddock's own Node and the npm that came with it, but nothing else of the folder that they lie in. */
export function ownNodeFiles(): string[] {
  return [process.execPath, ownNpm()].filter((file) => existsSync(file))
}

function launcher(...command: string[]): string {
  return `#!/bin/sh\nexec ${command.map(shellQuote).join(' ')} "$@"\n`
}

export async function writeIfChanged(file: string, content: string): Promise<void> {
  if ((await readFile(file, 'utf8').catch(() => undefined)) === content) return
  await mkdir(dirname(file), { recursive: true, mode: 0o700 })
  const draft = `${file}.${randomUUID()}`
  await writeFile(draft, content, { mode: 0o700 })
  await rename(draft, file)
}

/** Fills the folder that sandboxes see, read-only, at `SUPPORT_DIR`. */
export async function writeSupportFiles(folder: string): Promise<void> {
  const files = {
    [FETCH_PROXY_FILE]: FETCH_PROXY,
    'bin/node': launcher(process.execPath),
    ...(existsSync(ownNpm()) && {
      'bin/npm': launcher(process.execPath, join(ownNpm(), 'bin/npm-cli.js')),
      'bin/npx': launcher(process.execPath, join(ownNpm(), 'bin/npx-cli.js')),
    }),
  }
  await Promise.all(
    Object.entries(files).map(([name, content]) => writeIfChanged(join(folder, name), content)),
  )
}
