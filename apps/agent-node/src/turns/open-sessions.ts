import type { Harness, HarnessLaunch } from '@paddock/plugin-kit/harness'
import type { SandboxProcess } from '@paddock/plugin-kit/sandbox'
import { startSecondsOf } from '../harnesses/compose-program'
import type { RunnableAgent } from '../reconcile/resolve-agent'
import type { HarnessSessions } from '../store/harness-sessions'
import { type AcpLink, connectAcp } from './acp-link'
import { type AcpSession, openAcpSession } from './acp-session'
import type { Hearing } from './hear-harness'
import type { StartBackoff } from './start-backoff'
import type { Turn } from './turn'

interface Started {
  agent: RunnableAgent
  harness: Harness
  launch: HarnessLaunch
  running: SandboxProcess
  hearing: Hearing
  currentTurn: () => Turn | null
  cutOff: () => void
}

const LOST = 'The harness has lost its memory of this thread, and starts afresh.'

/** Returns what gives a turn its thread's session in a running harness. If that fails, the sandbox has ended. */
export function openSessions(
  { sessions, backoff }: { sessions: HarnessSessions; backoff: StartBackoff },
  { agent, harness, launch, running, hearing, currentTurn, cutOff }: Started,
): (turn: Turn) => Promise<AcpSession> {
  const open = new Map<string, AcpSession>()
  const { name, url, token } = launch.bridge
  const seconds = startSecondsOf(agent.installed.harness.manifest)
  let link: AcpLink | undefined

  async function handshake(turn: Turn): Promise<AcpSession> {
    const { threadId } = turn.origin
    const resume = sessions.get(threadId, agent.spec.harness)
    link ??= await connectAcp(running, { currentTurn, readCall: harness.readCall, noise: hearing.noise })
    const session = await openAcpSession(link, {
      ...harness.session?.(launch),
      cwd: running.locate?.(launch.folder) ?? launch.folder,
      mcpServers: [
        { type: 'http', name, url, headers: [{ name: 'Authorization', value: `Bearer ${token}` }] },
      ],
      resume,
    })
    if (open.size === 0) await running.markOwn?.()
    if (resume && !session.resumed) turn.say({ type: 'notice', level: 'warning', text: LOST })
    let isStored = session.resumed
    return {
      ...session,
      prompt(blocks) {
        // Not sooner: most harnesses keep nothing of a session that has had no prompt.
        if (!isStored) sessions.set(threadId, agent.spec.harness, session.id)
        isStored = true
        return session.prompt(blocks)
      },
    }
  }

  return async (turn) => {
    const known = open.get(turn.origin.threadId)
    if (known) return known
    const giveUp = AbortSignal.timeout(seconds * 1000)
    const abandon = (): void => {
      cutOff()
      void running.kill()
    }
    for (const signal of [giveUp, turn.signal]) signal.addEventListener('abort', abandon)
    try {
      turn.signal.throwIfAborted()
      const session = await handshake(turn)
      open.set(turn.origin.threadId, session)
      return session
    } catch (cause) {
      if (turn.signal.aborted) abandon()
      const reason = giveUp.aborted
        ? `The harness did not start within ${seconds} s.${hearing.tail()}`
        : (await hearing.explain(cause)).reason
      await running.kill()
      if (!turn.signal.aborted) backoff.died(agent.desired, reason)
      throw new Error(reason, { cause })
    } finally {
      for (const signal of [giveUp, turn.signal]) signal.removeEventListener('abort', abandon)
    }
  }
}
