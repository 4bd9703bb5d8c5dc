import { randomUUID } from 'node:crypto'
import { chownSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { socketUrl } from '@paddock/db/embedded/socket-url'
import pg from 'pg'
import { type Env, freePort, launch } from './processes'
import { findProgram } from './programs'

const NOBODY = 65_534

/** A real PostgreSQL of the tests' own, on loopback. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-pg-'))
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {}
  if (user.uid) chownSync(folder, NOBODY, NOBODY)
  const options = { ...user, cwd: folder }
  const init = await launch(
    findProgram('initdb')!,
    ['-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'],
    options,
  ).done
  if (init.code !== 0) throw new Error(init.stderr)

  const port = await freePort()
  // Not UTC, so that any code which assumes it shows up.
  const settings = [
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    'max_connections=300',
    'timezone=Asia/Kolkata',
  ]
  const server = launch(
    findProgram('postgres')!,
    ['-D', 'data', '-p', String(port), ...settings.flatMap((setting) => ['-c', setting])],
    options,
  )
  await server.waitForOutput(/ready to accept connections/)
  return {
    url: `postgresql://postgres@127.0.0.1:${port}/postgres`,
    async stop() {
      await server.stop('SIGQUIT')
      rmSync(folder, { recursive: true, force: true })
    },
  }
}

export async function startRedis(...settings: string[]) {
  const port = await freePort()
  const server = launch(
    findProgram('redis-server')!,
    ['--port', String(port), '--bind', '127.0.0.1', '--save', '', ...settings],
    { cwd: tmpdir() },
  )
  await server.waitForOutput(/Ready to accept connections/)
  return { url: `redis://127.0.0.1:${port}`, stop: () => server.stop('SIGKILL') }
}

export async function sql(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url)
  await client.connect()
  try {
    return (await client.query(text, values)).rows
  } finally {
    await client.end()
  }
}

/** A new database in the run's PostgreSQL: empty, or a copy of one that nobody is connected to. */
export async function createDatabase(copyOf?: string) {
  const name = `test_${randomUUID().replaceAll('-', '')}`
  const url = new URL(process.env.TEST_POSTGRES_URL!)
  await sql(
    url.href,
    `CREATE DATABASE ${name} TEMPLATE ${copyOf ? new URL(copyOf).pathname.slice(1) : 'template0'}`,
  )
  url.pathname = name
  return url.href
}

/** Where a running server's database is, in either mode. */
export function databaseUrlOf({ env, home }: { env: Env; home: string }) {
  return env.DATABASE_URL ?? socketUrl(join(home, 'server/database'))
}
