import { freemem, loadavg } from 'node:os'
import { isDeepStrictEqual } from 'node:util'
import { PaddockError, messageOf } from '@paddock/contracts/errors'
import { z } from 'zod'
import { readAgentLog } from './agent-log'
import { createCallServer } from './calls/serve-calls'
import { createHarnessCalls } from './harnesses/harness-calls'
import { createInstalls } from './harnesses/installs'
import { createSignIns } from './harnesses/sign-ins'
import { readLends, watchLends } from './lending/lends-file'
import { type Identity, readIdentity } from './link/identity'
import { type LinkPeer, type LinkState, keepLinked } from './link/keep-linked'
import { createUplink } from './link/uplink'
import { listLocalModels } from './model-route/local-provider'
import { openSandbox } from './open-sandbox'
import { type NodePaths, nodePaths } from './paths'
import { createReconciler } from './reconcile/reconciler'
import { createForgottenThreads } from './store/forgotten-threads'
import { createHarnessSessions } from './store/harness-sessions'
import { type Store, openStore } from './store/open-store'
import { createOutbox } from './store/outbox'
import { createTurnLedger } from './store/turn-ledger'
import { createAwakeThreads } from './turns/awake-threads'
import { createForgetter } from './turns/forget-threads'
import { createStartBackoff } from './turns/start-backoff'
import { createTurnQueue } from './turns/turn-queue'

export type { LinkState }

export interface RunOptions {
  /** Aborting it stops the node in good order. */
  signal: AbortSignal
  /** In place of the URL that the node joined at. */
  serverUrl?: string
  onLink: (state: LinkState) => void
}

const DEFAULT_MAX_AWAKE = 16
/** Notices a sandbox that has been mended, or a toolchain that has been installed. */
const RECHECK_MS = 30_000
const PRUNE_MS = 3_600_000
/** An install prints far more often than a report is worth sending. */
const PROGRESS_MS = 500
const GOODBYE_MS = 1000
const DELETED = 'its thread was deleted'

/** Runs the node daemon. Rejects if it cannot start, cannot write its store, or is turned away by its server. */
export async function runNode(home: string, options: RunOptions): Promise<void> {
  const paths = nodePaths(home)
  const identity = await readIdentity(paths)
  if (!identity) {
    throw new PaddockError(
      'conflict',
      'This machine has not joined a server. Run `paddock node join URL` first.',
    )
  }
  const maxAwake = z.coerce
    .number()
    .int()
    .positive()
    .safeParse(process.env.PADDOCK_MAX_AWAKE?.trim() || DEFAULT_MAX_AWAKE).data
  if (!maxAwake) throw new PaddockError('invalid', 'PADDOCK_MAX_AWAKE must be a whole number above zero.')

  const store = openStore(paths)
  try {
    await serve(
      { paths, store, maxAwake, server: { ...identity, url: options.serverUrl ?? identity.url } },
      options,
    )
  } finally {
    store.close()
  }
}

async function serve(
  { paths, store, server, maxAwake }: { paths: NodePaths; store: Store; server: Identity; maxAwake: number },
  { signal, onLink }: RunOptions,
): Promise<void> {
  // A node that cannot write its events must not go on working, since nobody would learn what it did.
  const broken = new AbortController()
  const failed = (cause: unknown): void =>
    broken.abort(
      new PaddockError(
        'internal',
        `The node cannot write to ${paths.root} (${messageOf(cause)}). Is the disk full?`,
        { cause },
      ),
    )

  const { backend, sandbox } = await openSandbox()
  const outbox = createOutbox(store, { appended: () => uplink.wake(), failed })
  const uplink = createUplink(outbox)
  const ledger = createTurnLedger(store, outbox)
  let progressDue: NodeJS.Timeout | undefined
  const installs = createInstalls({
    paths,
    sandbox,
    node: server.name,
    isWanted: (name) => agents.uses(name),
    changed(name, settled) {
      if (settled) agents.followInstall(name)
      progressDue ??= setTimeout(() => {
        progressDue = undefined
        uplink.reportChanged()
      }, PROGRESS_MS).unref()
    },
  })
  const backoff = createStartBackoff(uplink.reportChanged)
  const shared = { paths, server, sandbox, outbox, installs, backoff }
  const agents = await createReconciler({
    ...shared,
    backend,
    reportChanged: uplink.reportChanged,
    settled(agentId, standing) {
      threads.follow(agentId, standing)
      installs.stop('unwanted')
      if (standing.state !== 'ready') void signIns.cancel(agentId)
      if (standing.state !== 'stopped' && standing.state !== 'removed') return
      // Those that still wait for room have no sandbox to end with.
      const reason = `The agent was ${standing.state}.`
      void turns.endAll((origin) => origin.agentId === agentId, { status: 'stopped', reason })
    },
  })
  const threads = createAwakeThreads({
    ...shared,
    maxAwake,
    sessions: createHarnessSessions(store),
    resolve: agents.resolveToRun,
  })
  const harnesses = createHarnessCalls(shared)
  const signIns = createSignIns({
    ...shared,
    resolve: agents.resolveToRun,
    async changed(agentId) {
      await threads.dropAll(agentId, 'its harness was signed in or out')
      uplink.reportChanged()
    },
  })
  const turns = createTurnQueue({
    ...shared,
    uplink,
    ledger,
    threads,
    failed,
    standingOf: agents.standingOf,
    forgetThread: (thread) => forgetter.forget(thread),
  })
  const forgetter = createForgetter({
    ...shared,
    uplink,
    agents,
    forgotten: createForgottenThreads(store),
    async endThread(threadId) {
      const ending = { status: 'stopped', reason: 'The thread was deleted.' } as const
      await Promise.all([
        turns.endAll((origin) => origin.threadId === threadId, ending),
        threads.drop(threadId, DELETED),
      ])
      // A sandbox that was still starting may have come up meanwhile.
      await threads.drop(threadId, DELETED)
    },
  })

  let lastState: LinkState | undefined
  const peer: LinkPeer = {
    outbox,
    uplink,
    openTurns: turns.openIds,
    obey: turns.obey,
    report: agents.report,
    desire(state) {
      agents.desire(state)
      turns.setLinked(true)
    },
    load: () => ({
      cpu: loadavg()[0] ?? 0,
      freeMemoryBytes: freemem(),
      awakeThreads: threads.count(),
      runningTurns: turns.runningCount(),
    }),
    serveCall: createCallServer({
      paths,
      planOf: async (agentId) => (await agents.resolve(agentId)).plan,
      readLog: (agentId, lines) => readAgentLog(paths, agentId, lines),
      draftOf: turns.draftOf,
      harnesses,
      signIns,
      listInstalls: installs.list,
      listModels: async (provider) => listLocalModels(await readLends(paths), provider),
    }),
    changed(link) {
      if (link.state === 'offline') turns.setLinked(false)
      if (!isDeepStrictEqual(link, lastState)) onLink(link)
      lastState = link
    },
  }

  const prune = (): void => [outbox, ledger].forEach((part) => part.prune())
  const recheck = (): void =>
    void Promise.allSettled([agents.recheck(), installs.survey(), harnesses.recheckNeeds()])
  prune()
  void installs.survey().catch(() => {})
  const timers = [setInterval(prune, PRUNE_MS), setInterval(recheck, RECHECK_MS)]
  const unwatch = watchLends(paths, recheck)
  const unlink = new AbortController()
  const linking = keepLinked(server, peer, unlink.signal)
  try {
    await Promise.race([linking, aborted(signal), aborted(broken.signal)])
    broken.signal.throwIfAborted()
  } finally {
    timers.forEach(clearInterval)
    unwatch()
    agents.close()
    await Promise.all([turns, threads, forgetter, installs, harnesses, signIns].map((part) => part.close()))
    if (lastState?.state === 'online')
      await Promise.race([uplink.drained(AbortSignal.timeout(GOODBYE_MS)), linking]).catch(() => {})
    unlink.abort()
    await linking.catch(() => {})
  }
}

function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) =>
    signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve()),
  )
}
