import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { loadPlugin } from '@paddock/plugin-kit/define-plugin'
import type { Sandbox, SandboxProcess } from '@paddock/plugin-kit/sandbox'
import { writeAgentLog } from '../agent-log'
import type { Server } from '../link/server-http'
import { createModelDoor } from '../model-route/model-door'
import type { NodePaths } from '../paths'
import { startSandbox } from '../sandbox/start-sandbox'
import type { HarnessSessions } from '../store/harness-sessions'
import type { Outbox } from '../store/outbox'
import { createToolDoor } from '../tools/tool-door'
import { type AcpSession, openAcpSession } from './acp-session'
import type { DoorContext } from './door-context'
import { launchSettings } from './launch-settings'
import { createThreadEgress } from './thread-egress'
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
  /** The harness's own error, or else how and with what words it died, if it did. */
  explain: (error: unknown) => Promise<unknown>
}

export async function wakeThread(
  parts: WakeParts,
  turn: Turn,
  live: Pick<DoorContext, 'agent' | 'turn'>,
): Promise<Running> {
  const { paths, outbox, sessions } = parts
  const agent = live.agent()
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
    token: `placeholder-${randomBytes(24).toString('hex')}`,
  }
  const harness = await loadPlugin(agent.harness, {
    runtime: process.execPath,
    bundles: fileURLToPath(new URL('..', import.meta.url)),
  })

  const egress = createThreadEgress(context, outbox)
  const settings = launchSettings(agent)
  let toolsUrl = ''
  const running = await startSandbox(parts.sandbox, {
    plan: agent.plan,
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
  running.stderr.setEncoding('utf8').on('data', (text: string) => {
    lastWords = (lastWords + text).slice(-LAST_WORDS)
    log(text)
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
  const abandon = (): void => void running.kill()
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
    return { process: running, session, explain }
  } catch (error) {
    const explained = giveUp.aborted
      ? new Error("The harness did not start within a minute. See the agent's log.")
      : await explain(error)
    await running.kill()
    throw explained
  } finally {
    for (const signal of [giveUp, turn.signal]) signal.removeEventListener('abort', abandon)
  }
}
