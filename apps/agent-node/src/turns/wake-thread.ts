import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { loadPlugin } from '@paddock/plugin-kit/define-plugin'
import type { Sandbox, SandboxProcess } from '@paddock/plugin-kit/sandbox'
import { writeAgentLog } from '../agent-log'
import type { Server } from '../link/server-http'
import { createModelDoor } from '../model-route/model-door'
import type { NodePaths } from '../paths'
import type { ResolvedAgent } from '../reconcile/resolve-agent'
import { startSandbox } from '../sandbox/start-sandbox'
import { openAgentKeyring } from '../secrets/agent-keyring'
import type { Keyring } from '../secrets/keyring'
import type { TextMask } from '../secrets/text-mask'
import type { HarnessSessions } from '../store/harness-sessions'
import type { Outbox } from '../store/outbox'
import { createToolDoor } from '../tools/tool-door'
import { openWorktree } from '../worktrees/open-worktree'
import { rootOf } from '../worktrees/worktree-plan'
import { type AcpSession, openAcpSession } from './acp-session'
import type { DoorContext } from './door-context'
import { launchSettings } from './launch-settings'
import { allowedHosts, createThreadEgress } from './thread-egress'
import type { Turn } from './turn'

const START_TIMEOUT_MS = 60_000
const LAST_WORDS = 1500

export interface WakeParts {
  paths: NodePaths
  server: Server
  sandbox: Sandbox
  outbox: Outbox
  sessions: HarnessSessions
}

/** A harness running in a thread's own sandbox. */
export interface Running {
  process: SandboxProcess
  session: AcpSession
  /** For the secrets that the sandbox can read. */
  mask: TextMask
  /** Cuts its connections at once, ahead of the sandbox's end. */
  cutOff: () => void
  /** The harness's own error, or else how and with what words it died, if it did. */
  explain: (error: unknown) => Promise<unknown>
}

export async function wakeThread(
  parts: WakeParts,
  turn: Turn,
  agent: ResolvedAgent,
  live: Pick<DoorContext, 'agent' | 'turn'>,
): Promise<Running> {
  const { paths, outbox, sessions } = parts
  const { agentId, threadId, threadName } = turn.origin
  const log = (text: string): void =>
    writeAgentLog(
      paths,
      agentId,
      text.replaceAll(/^(?=.)/gm, () => `[${threadName}] `),
    )
  const context: DoorContext = {
    ...live,
    server: parts.server,
    root: () => rootOf(paths, agent.plan, threadId),
    token: `placeholder-${randomBytes(24).toString('hex')}`,
  }
  const harness = await loadPlugin(agent.harness, {
    runtime: process.execPath,
    bundles: fileURLToPath(new URL('..', import.meta.url)),
  })

  const openKeyring = (): Promise<Keyring> =>
    openAgentKeyring(parts, agent, { agent: live.agent, turnId: () => live.turn()?.id }, turn.signal)
  const plan = await openWorktree(parts.sandbox, {
    plan: agent.plan,
    paths,
    thread: turn.origin,
    log,
    signal: turn.signal,
    network: async () => ({
      allow: allowedHosts(agent),
      other: agent.spec.network.other,
      lends: agent.lends,
      keyring: await openKeyring(),
      log: (entry) => outbox.append({ kind: 'egress', agentId, entry }),
    }),
  })
  const keyring = await openKeyring()
  const { mask } = keyring
  turn.hide(mask)
  turn.signal.throwIfAborted()

  const egress = createThreadEgress(context, outbox, keyring)
  const settings = launchSettings(agent)
  let toolsUrl = ''
  const running = await startSandbox(parts.sandbox, {
    plan: { ...plan, env: keyring.env },
    thread: paths.thread(agentId, threadId),
    egress,
    doors: { model: createModelDoor(context, outbox), tools: createToolDoor(context) },
    program(ports) {
      toolsUrl = `http://127.0.0.1:${ports.tools}/mcp`
      return harness.launch({
        ...settings,
        model: { ...settings.model, url: `http://127.0.0.1:${ports.model}`, key: context.token },
      })
    },
  })
  log(`Awake, with the ${agent.spec.harness} harness.`)

  let lastWords = ''
  let held = ''
  running.stderr.setEncoding('utf8').on('data', (text: string) => {
    const split = mask.split(held + text)
    held = split.held
    lastWords = (lastWords + split.shown).slice(-LAST_WORDS)
    log(split.shown)
  })
  void running.exited.then(() => egress.close())

  async function explain(error: unknown): Promise<unknown> {
    // An error with a code is one that the harness sent. Any other means that its pipe broke, a moment before it exits.
    if (error instanceof Error && 'code' in error && typeof error.code === 'number') return error
    const code = await Promise.race([running.exited, sleep(500)])
    if (code === undefined) return error
    return new Error(
      `The harness exited with code ${code}.${lastWords.trim() && ` It last wrote: ${lastWords.trim()}`}`,
    )
  }

  const giveUp = AbortSignal.timeout(START_TIMEOUT_MS)
  const abandon = (): void => {
    egress.close()
    void running.kill()
  }
  for (const signal of [giveUp, turn.signal]) signal.addEventListener('abort', abandon)
  try {
    turn.signal.throwIfAborted()
    const resume = sessions.get(threadId, agent.spec.harness)
    const headers = [{ name: 'Authorization', value: `Bearer ${context.token}` }]
    const mcpServers = [{ type: 'http', name: 'paddock', url: toolsUrl, headers } as const]
    const session = await openAcpSession(running, {
      cwd: agent.plan.folder,
      mcpServers,
      resume,
      currentTurn: live.turn,
    })
    if (session.id !== resume) sessions.set(threadId, agent.spec.harness, session.id)
    if (resume && !session.resumed) {
      turn.say({
        type: 'notice',
        level: 'warning',
        text: 'The harness has lost its memory of this thread, and starts afresh.',
      })
    }
    return { process: running, session, mask, cutOff: egress.close, explain }
  } catch (error) {
    if (turn.signal.aborted) abandon()
    const explained = giveUp.aborted
      ? new Error("The harness did not start within a minute. See the agent's log.")
      : await explain(error)
    await running.kill()
    throw explained
  } finally {
    for (const signal of [giveUp, turn.signal]) signal.removeEventListener('abort', abandon)
  }
}
