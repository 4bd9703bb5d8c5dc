import { setFlagsFromString } from 'node:v8'
import { isPaddockError } from '@paddock/contracts/errors'
import { acceptNodes, markAllOffline } from '@/features/node-link/server'
import { authenticateNode, issueJoinToken } from '@/features/nodes/server'
import { prepareOwner, waitForOwner } from '@/features/setup/server'
import { type Placement, buildConfig, readSettings, unknownSettings } from '@/platform/config'
import { runJobs } from '@/platform/jobs/run-jobs'
import { createLog } from '@/platform/log'
import { type Defer, type Platform, openPlatform } from '@/platform/platform'
import { PEER_PATH } from '@/platform/relay/relay'
import { systemScope } from '@/platform/scope'
import { startDashboard } from './dashboard'
import { createHttpApp } from './http-app'
import { jobs } from './jobs'
import { listen } from './listen'
import { plugins } from './plugins'
import { apiUpgrade } from './serve-api'

export interface ServerOptions extends Placement {
  /** Next compiles screens as they change. */
  dev?: boolean
  /** `/healthz` answers 503 until `markReady` is called. Everything else is served. */
  holdReady?: boolean
}

export interface RunningServer {
  publicUrl: string
  localUrl: string
  /** The one-time link that makes the first owner. Null when there is an owner. */
  setupUrl: string | null
  database: 'embedded' | 'PostgreSQL'
  markReady: () => void
  /** For the node of `paddock up`: whether this is the credential of a node that is enrolled here. */
  knowsNode: (credential: string) => Promise<boolean>
  /** For the same: a join token in the first owner's name, once there is one. Null if the server stops first. */
  ownJoinToken: () => Promise<string | null>
  close: () => Promise<void>
}

/**
 * PGlite and Prisma's query compiler are WebAssembly. By default V8 spends seconds optimizing the parts of
 * them that run only at start; with this, it waits for code that stays hot.
 */
const OPTIMIZE_WASM_LATE = '--wasm-tiering-budget=500000000'

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  setFlagsFromString(OPTIMIZE_WASM_LATE)
  const settings = readSettings(process.env)
  const log = createLog(settings.PADDOCK_LOG_LEVEL)
  for (const name of unknownSettings(process.env))
    log.warn(`${name} is not a setting of this release, and is ignored.`)

  const stopping = new AbortController()
  const closers: (() => unknown)[] = []
  const defer: Defer = (closer) => void closers.unshift(closer)
  async function close(): Promise<void> {
    stopping.abort()
    for (const closer of closers.splice(0)) {
      await Promise.resolve()
        .then(closer)
        .catch((err: unknown) => log.warn({ err }, 'Something did not close cleanly'))
    }
  }

  try {
    const listener = await listen(options.host, options.port)
    defer(listener.close)
    const config = buildConfig({ ...options, port: listener.port }, settings)
    const platform = await openPlatform({ config, log, plugins }, defer)
    const setupUrl = await prepareOwner(platform)
    if (!settings.DATABASE_URL) await markAllOffline(platform)

    const dashboard = await startDashboard(platform, options.dev ?? false, defer)
    // Again, so that requests stop before the database does.
    defer(listener.close)
    const upgrades = [
      apiUpgrade(),
      ...acceptNodes(platform, defer),
      { path: PEER_PATH, handle: platform.relay.lendToPeer },
    ]
    let ready = !options.holdReady
    listener.serve(createHttpApp(platform, dashboard, upgrades), () => ready)
    defer(runJobs(platform, platform.jobs, jobs))

    return {
      publicUrl: config.publicUrl,
      localUrl: config.localUrl,
      setupUrl,
      database: settings.DATABASE_URL ? 'PostgreSQL' : 'embedded',
      markReady: () => void (ready = true),
      knowsNode: (credential) => knowsNode(platform, credential),
      async ownJoinToken() {
        const owner = await waitForOwner(platform, stopping.signal)
        return owner && (await issueJoinToken(systemScope(platform, owner.teamId), owner.userId)).token
      },
      close,
    }
  } catch (error) {
    await close()
    throw error
  }
}

async function knowsNode(platform: Platform, credential: string): Promise<boolean> {
  try {
    await authenticateNode(platform, credential)
    return true
  } catch (error) {
    if (isPaddockError(error)) return false
    throw error
  }
}
