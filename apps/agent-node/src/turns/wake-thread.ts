import { randomBytes } from 'node:crypto'
import { type HarnessLaunch, isUnsandboxed } from '@paddock/plugin-kit/harness'
import type { Sandbox, SandboxProcess } from '@paddock/plugin-kit/sandbox'
import { writeAgentLog } from '../agent-log'
import { isSignedIn } from '../harnesses/account-home'
import { composeProgram } from '../harnesses/compose-program'
import { loadHarness } from '../harnesses/load-harness'
import type { Server } from '../link/server-http'
import { createModelDoor } from '../model-route/model-door'
import { openNoSandbox } from '../open-sandbox'
import type { NodePaths } from '../paths'
import type { RunnableAgent } from '../reconcile/resolve-agent'
import { startSandbox } from '../sandbox/start-sandbox'
import { openAgentKeyring } from '../secrets/agent-keyring'
import type { Keyring } from '../secrets/keyring'
import type { TextMask } from '../secrets/text-mask'
import type { HarnessSessions } from '../store/harness-sessions'
import type { Outbox } from '../store/outbox'
import type { BridgeTool } from '../tools/tool'
import { createToolDoor } from '../tools/tool-door'
import { openWorktree } from '../worktrees/open-worktree'
import { rootOf } from '../worktrees/worktree-plan'
import type { AcpSession } from './acp-session'
import type { DoorContext } from './door-context'
import { type Hearing, hearHarness } from './hear-harness'
import { launchSettings } from './launch-settings'
import { openSessions } from './open-sessions'
import type { StartBackoff } from './start-backoff'
import { allowedHosts, createThreadEgress } from './thread-egress'
import { threadPlaces } from './thread-places'
import type { Turn } from './turn'

export interface WakeParts {
  paths: NodePaths
  server: Server
  sandbox: Sandbox
  outbox: Outbox
  sessions: HarnessSessions
  backoff: StartBackoff
  /** For the bridge, besides its own. */
  tools?: BridgeTool[]
}

/** A harness running in its sandbox. */
export interface Running {
  process: SandboxProcess
  sessionFor: (turn: Turn) => Promise<AcpSession>
  /** The folder of the machine that it sees attachments in. */
  attachments: string
  /** For the secrets that the sandbox can read. */
  mask: TextMask
  /** Cuts its connections at once, ahead of the sandbox's end. */
  cutOff: () => void
  explain: Hearing['explain']
}

export async function wakeThread(
  parts: WakeParts,
  turn: Turn,
  agent: RunnableAgent,
  live: Pick<DoorContext, 'agent' | 'turn'>,
): Promise<Running> {
  const { paths, outbox } = parts
  const { desired, installed } = agent
  const { agentId, threadId, threadName } = turn.origin
  const log = (text: string): void =>
    writeAgentLog(
      paths,
      agentId,
      text.replaceAll(/^(?=.)/gm, () => `[${threadName}] `),
    )
  if (desired.subscription && !isSignedIn(paths, desired))
    throw new Error(
      `The harness is not signed in. The agent's owner can do that on its page, or with \`paddock harness login ${desired.name}\`.`,
    )
  if (installed.harness.manifest.endpoint && parts.sandbox.sharedLoopback === 'doors')
    throw new Error(
      "This harness serves an endpoint, and this node's sandbox lets nothing listen. Run it on a Linux node.",
    )
  await parts.backoff.wait(desired, turn)

  const context: DoorContext = {
    ...live,
    server: parts.server,
    root: () => rootOf(paths, agent.plan, threadId),
    token: `placeholder-${randomBytes(24).toString('hex')}`,
  }
  const harness = await loadHarness(installed.harness)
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
  const launchAt = (ports: { model: number; tools: number }): HarnessLaunch => ({
    ...settings,
    model: { ...settings.model, url: `http://127.0.0.1:${ports.model}`, key: context.token },
    bridge: { ...settings.bridge, url: `http://127.0.0.1:${ports.tools}/mcp`, token: context.token },
  })
  let launch = launchAt({ model: 0, tools: 0 })
  const thread = threadPlaces(paths, agent, threadId)
  const unsandboxed = isUnsandboxed(installed.harness.manifest)
  const running = await startSandbox(unsandboxed ? await openNoSandbox() : parts.sandbox, {
    plan: { ...plan, env: keyring.env },
    thread,
    egress,
    doors: { model: createModelDoor(context, outbox), tools: createToolDoor(context, parts.tools) },
    program: (ports) => composeProgram(harness, installed, (launch = launchAt(ports))),
  })
  log(`Awake, with the ${agent.spec.harness} harness${unsandboxed ? ' and no sandbox' : ''}.`)
  void running.exited.then(() => egress.close())

  const hearing = hearHarness(running, mask, log)
  const cutOff = egress.close
  return {
    process: running,
    sessionFor: openSessions(parts, {
      agent,
      harness,
      launch,
      running,
      hearing,
      cutOff,
      currentTurn: live.turn,
    }),
    attachments: thread.attachments,
    mask,
    cutOff,
    explain: hearing.explain,
  }
}
