import { join } from 'node:path'
import { type Problem, ProblemError, messageOf } from '@paddock/contracts/errors'
import { type InstallState, LOG_TAIL } from '@paddock/contracts/harness'
import type { Sandbox } from '@paddock/plugin-kit/sandbox'
import { toRealPath } from '../lending/real-paths'
import type { NodePaths } from '../paths'
import { type KnownHarness, findHarness } from './find-harness'
import { type Installed, readReceipt, toInstalled } from './installed'
import { installedState, surveyShelves } from './survey-shelves'

const FIRST_RETRY_MS = 30_000
const LONGEST_RETRY_MS = 3_600_000
const PROBLEM_TAIL = 1200

/** The harnesses on this machine: one install of each version, whichever agents use it. */
export interface Installs {
  /** Installs it if need be. Until an upgrade has worked, gives the version before. Throws a `ProblemError`. */
  ensure: (harness: KnownHarness) => Promise<Installed>
  /** Tries at once, whatever failed before. `done` throws a `ProblemError` unless this very version then stands. */
  start: (harness: KnownHarness) => Promise<{ done: Promise<Installed> }>
  /** Lets the next `ensure` try again at once, if it would have nothing to give otherwise. */
  forgive: (name: string) => void
  /** Ends installs that no agent wants any more, or with `all`, every one. */
  stop: (which: 'unwanted' | 'all') => void
  list: () => InstallState[]
  /** Takes in what other processes have installed, and clears away what a crash left. */
  survey: () => Promise<void>
  close: () => Promise<void>
}

interface Parts {
  paths: NodePaths
  sandbox: Sandbox
  /** Its name, for the commands that a cure gives. */
  node?: string
  /** Default: the node's own. */
  shelves?: string
  /** `settled`: an attempt has ended, so the harness's agents may stand differently now. */
  changed: (name: string, settled: boolean) => void
  /** Whether a failed install is worth trying again unasked. */
  isWanted: (name: string) => boolean
}

interface Attempt {
  id: string
  done: Promise<Installed>
  /** In a row, before this one or with it. */
  failures: number
  running: boolean
  /** By a person, so it goes on although no agent wants it. */
  asked?: boolean
  stop: AbortController
  retry?: NodeJS.Timeout
}

function problemOf(
  { name, wanted, version, log }: InstallState,
  error: unknown,
  node: string | undefined,
): Problem {
  const tail = log.trim().slice(-PROBLEM_TAIL)
  return {
    code: version ? 'upgrade_failed' : 'install_failed',
    cause: `${name} ${wanted} was not installed${version ? `, so ${version} stays in use` : ''}. ${messageOf(error)}${tail && `\n${tail}\n`}`,
    cure: 'Mend what that names. To try again at once:',
    command: `paddock harness install ${name}${node ? ` --node ${node}` : ''}`,
  }
}

export function createInstalls({
  paths,
  sandbox,
  node,
  shelves = paths.harnesses,
  changed,
  isWanted,
}: Parts): Installs {
  const states = new Map<string, InstallState>()
  const attempts = new Map<string, Attempt>()
  const closing = new AbortController()
  const shelfOf = async (name: string): Promise<string> => join(await toRealPath(shelves), name)
  // Loaded on first use, so that a node with only the built-in harness pays nothing for it.
  const installer = (): Promise<typeof import('./install/install-harness')> =>
    import('./install/install-harness')

  /** Whatever version is there, so long as it is the same author's. */
  async function standing(
    wanted: KnownHarness,
  ): Promise<{ id: string; version: string; installed: Installed } | undefined> {
    const { name } = wanted.manifest
    const shelf = await shelfOf(name)
    const receipt = await readReceipt(shelf)
    if (!receipt || receipt.outside?.signed.key !== wanted.outside?.signed.key) return undefined
    if (!(await installer()).isWhole(shelf, receipt)) return undefined
    const harness = await findHarness(name, receipt.outside)
    return harness && { ...receipt, installed: toInstalled(shelf, receipt, harness) }
  }

  async function run(known: KnownHarness, attempt: Attempt): Promise<Installed> {
    const { name, version: wanted = '' } = known.manifest
    const state: InstallState = {
      ...installedState(name, wanted),
      state: 'installing',
      version: states.get(name)?.version ?? null,
    }
    const update = (change: Partial<InstallState>): void => {
      Object.assign(state, change)
      if (attempts.get(name) === attempt && !closing.signal.aborted) changed(name, !attempt.running)
    }
    states.set(name, state)
    try {
      const shelf = await shelfOf(name)
      update({ version: (await standing(known))?.version ?? null })
      const { installHarness, installId } = await installer()
      const receipt = await installHarness(
        {
          paths,
          sandbox,
          shelf,
          known,
          signal: AbortSignal.any([closing.signal, attempt.stop.signal]),
          progress: (steps, done) => update({ steps, done }),
          print: (text) => update({ log: (state.log + text).slice(-LOG_TAIL) }),
        },
        await installId(known),
      )
      Object.assign(attempt, { running: false, failures: 0 })
      update(installedState(name, wanted))
      return toInstalled(shelf, receipt, known)
    } catch (error) {
      const pause = Math.min(FIRST_RETRY_MS * 2 ** attempt.failures, LONGEST_RETRY_MS)
      Object.assign(attempt, { running: false, failures: attempt.failures + 1 })
      // Without the timer, `followInstall` would have its agents start it again at once.
      const willRetry = attempts.get(name) === attempt && !closing.signal.aborted
      const retry = (): void => {
        delete attempt.retry
        if (isWanted(name)) return void begin(known, attempt.id)
        state.retryAt = null
        changed(name, false)
      }
      if (willRetry) attempt.retry = setTimeout(retry, pause).unref()
      const problem = problemOf(state, error, node)
      update({
        state: 'failed',
        problem,
        retryAt: willRetry && isWanted(name) ? new Date(Date.now() + pause).toISOString() : null,
      })
      throw new ProblemError(problem)
    }
  }

  function begin(known: KnownHarness, id: string): Attempt {
    const before = attempts.get(known.manifest.name)
    if (before?.running && before.id === id && !before.stop.signal.aborted) return before
    before?.stop.abort(new Error('Another version is wanted now.'))
    clearTimeout(before?.retry)
    const failures = before?.id === id ? before.failures : 0
    const attempt: Attempt = {
      id,
      failures,
      running: true,
      stop: new AbortController(),
      done: Promise.resolve().then(() => run(known, attempt)),
    }
    attempt.done.catch(() => {})
    attempts.set(known.manifest.name, attempt)
    return attempt
  }

  async function obtain(known: KnownHarness, atOnce: boolean): Promise<{ done: Promise<Installed> }> {
    const { name, version } = known.manifest
    const ready = (installed: Installed): { done: Promise<Installed> } => ({
      done: Promise.resolve(installed),
    })
    if (version === undefined) return ready({ harness: known, folder: '', node: process.execPath, files: [] })
    // What keeps it from having an id fails its install too, and is reported there.
    const id = await (await installer()).installId(known).catch(() => '')
    const present = await standing(known)
    if (present?.id === id) {
      if (states.get(name)?.state !== 'installed' && !attempts.get(name)?.running) {
        states.set(name, installedState(name, version))
        changed(name, false)
      }
      return ready(present.installed)
    }
    if (atOnce) return Object.assign(begin(known, id), { asked: true })

    const last = attempts.get(name)
    const isWaiting =
      last?.id === id &&
      last.failures > 0 &&
      !last.stop.signal.aborted &&
      (last.running || last.retry !== undefined)
    const attempt = isWaiting ? last : begin(known, id)
    return present ? ready(present.installed) : attempt
  }

  return {
    ensure: async (harness) => (await obtain(harness, false)).done,
    start: (harness) => obtain(harness, true),
    forgive(name) {
      const attempt = attempts.get(name)
      if (attempt && !attempt.running && !states.get(name)?.version) attempt.failures = 0
    },
    stop(which) {
      for (const [name, { asked, stop }] of attempts)
        if (which === 'all' || !(asked || isWanted(name))) stop.abort(new Error('The install was stopped.'))
    },
    list: () => [...states.values()].map((state) => ({ ...state })),
    async survey() {
      for (const found of await surveyShelves(shelves, closing.signal, (name) => !attempts.has(name))) {
        const known = states.get(found.name)
        // A failure stands until the very version that failed is there.
        const hasChanged =
          known?.state === 'failed'
            ? found.version === known.wanted && found.version !== known.version
            : found.version !== known?.version
        const isNews = !known || (known.state !== 'installing' && hasChanged)
        if (!isNews) continue
        states.set(found.name, found)
        changed(found.name, known !== undefined)
      }
    },
    async close() {
      closing.abort(new Error('The install was stopped.'))
      for (const { retry } of attempts.values()) clearTimeout(retry)
      await Promise.allSettled([...attempts.values()].map(({ done }) => done))
    },
  }
}
