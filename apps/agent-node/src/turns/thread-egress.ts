import { describeProblem } from '@paddock/contracts/errors'
import { NETWORK_TOOL } from '@paddock/contracts/protocol/node-events'
import { needsOf } from '@paddock/plugin-kit/harness'
import { type Egress, createEgress } from '../egress/create-egress'
import type { ResolvedAgent } from '../reconcile/resolve-agent'
import { boundHosts } from '../secrets/bindings'
import type { Keyring } from '../secrets/keyring'
import type { Outbox } from '../store/outbox'
import type { DoorContext } from './door-context'
import { pauseOnBurst } from './pause-on-burst'
import type { Answer, Turn } from './turn'

/** Questions beyond this in one turn are refused unasked, so that a loop cannot flood the inbox. */
const MAX_QUESTIONS = 50

export function allowedHosts({ spec, desired, harness: { manifest } }: ResolvedAgent): string[] {
  const { allow, other } = spec.network
  return [
    ...allow,
    ...boundHosts(spec, desired.secrets),
    ...(other === 'deny' ? [] : desired.grantedHosts),
    ...needsOf(manifest).flatMap((need) => (need.kind === 'port' ? [`localhost:${need.port}`] : [])),
    ...((desired.subscription && manifest.subscription?.hosts) || []),
  ]
}

/** A thread's way out, which puts unlisted hosts to a person. One answer holds for that host for the rest of the turn. */
export function createThreadEgress(
  { agent, turn: currentTurn }: DoorContext,
  outbox: Outbox,
  keyring: Keyring,
): Egress {
  const answers = new WeakMap<Turn, Map<string, Promise<Answer>>>()
  const told = new WeakMap<Turn, Set<string>>()
  const guard = pauseOnBurst(outbox, () => agent().desired)

  const egress = createEgress({
    secrets: keyring.proxy,
    rules: () => ({ allow: allowedHosts(agent()), other: agent().spec.network.other, lends: agent().lends }),
    async ask(host, port) {
      const turn = currentTurn()
      if (!turn) return { allowed: false, reason: 'No turn is running, so there is nobody to ask.' }
      const asked = answers.get(turn) ?? new Map<string, Promise<Answer>>()
      const key = `${host}:${port}`
      const earlier = asked.get(key)
      if (earlier) return earlier
      if (asked.size >= MAX_QUESTIONS)
        return { allowed: false, reason: `This turn has asked about ${MAX_QUESTIONS} hosts already.` }
      const answer = turn.ask({ tool: NETWORK_TOOL, input: { host, port }, readOnly: false })
      answers.set(turn, asked.set(key, answer))
      return answer
    },
    log(entry) {
      outbox.append({ kind: 'egress', agentId: agent().desired.id, entry: keyring.mask.fields(entry) })
      guard.record(entry)
    },
    onNotLent(problem) {
      const turn = currentTurn()
      if (!turn) return
      const causes = told.get(turn) ?? new Set()
      if (causes.has(problem.cause) || causes.size >= MAX_QUESTIONS) return
      told.set(turn, causes.add(problem.cause))
      turn.say({ type: 'notice', level: 'warning', text: describeProblem(problem) })
    },
  })
  return {
    ...egress,
    accept(socket) {
      if (guard.admit(socket)) egress.accept(socket)
    },
    acceptForPort(port, socket) {
      if (guard.admit(socket)) egress.acceptForPort(port, socket)
    },
  }
}
