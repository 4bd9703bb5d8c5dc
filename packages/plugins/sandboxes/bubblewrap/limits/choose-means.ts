import { ProblemError, messageOf } from '@paddock/contracts/errors'
import type { LimitSupport } from '@paddock/contracts/sandbox-limits'
import { type Amounts, type Hold, KINDS, type Kind, type Means, type StartProbe, listAmounts } from './means'

const MAX_REASON = 180

const CURE =
  'Run the node under systemd with cgroup v2. For a plain user, run "loginctl enable-linger" and set ' +
  '"Delegate=cpu memory pids" for user@.service. Or give the node a cgroup that it may make others in.'

interface Choice {
  means?: Means
  detail: string
}

export interface Limiter {
  /** Looks again for the kinds that did not hold, since the machine may have been mended. */
  support: () => Promise<LimitSupport[]>
  /** `warnings` name the limits that do not hold. With no amounts, nothing is probed. */
  hold: (amounts: Amounts) => Promise<{ holds: Hold[]; warnings: string[] }>
}

function reasonOf(error: unknown): string {
  const reason = error instanceof ProblemError ? error.problem.cause : messageOf(error)
  return reason
    .replace(/^The sandbox did not start: /, '')
    .replace(/\.$/, '')
    .slice(0, MAX_REASON)
}

/** Holds each kind of limit by the first of the candidates that works for it. */
export function createLimiter(candidates: Means[], start: StartProbe): Limiter {
  const choices = new Map<Kind, Promise<Choice>>()

  async function probe(kind: Kind): Promise<Choice> {
    const reasons: string[] = []
    for (const means of candidates.filter(({ kinds }) => kinds.includes(kind))) {
      try {
        await means.probe(kind, start)
        return { means, detail: `By ${means.title}.` }
      } catch (error) {
        reasons.push(`Not by ${means.title}: ${reasonOf(error)}.`)
      }
    }
    return { detail: [...reasons, CURE].join(' ') }
  }

  function choose(kind: Kind): Promise<Choice> {
    const choice = choices.get(kind) ?? probe(kind)
    choices.set(kind, choice)
    return choice
  }

  async function supportFor(name: Kind): Promise<LimitSupport> {
    if (!(await choices.get(name))?.means) choices.delete(name)
    const { means, detail } = await choose(name)
    return { name, holds: means !== undefined, detail }
  }

  return {
    support: () => Promise.all(KINDS.map(supportFor)),
    async hold(amounts) {
      const shares = new Map<Means, Amounts>()
      const warnings: string[] = []
      for (const [kind, amount] of listAmounts(amounts)) {
        const { means, detail } = await choose(kind)
        if (means) shares.set(means, { ...shares.get(means), [kind]: amount })
        else warnings.push(`The limit on ${kind} does not hold on this node. ${detail}`)
      }
      return { holds: [...shares].map(([means, share]) => means.hold(share)), warnings }
    },
  }
}
