import { paths } from '@/client/paths'
import type { AgentView, NodeView, Outputs } from '@/client/views'
import { type Budget, capWarnings } from '@/features/budgets/ui'
import { describeHalt, needsProblem, nodeProblem } from '@/features/nodes/ui'

export interface Trouble {
  tone: 'bad' | 'warn'
  title: string
  cure: string
  command?: string
  href: string
}

export function stopTroubles(
  teamHalt: Outputs['teams']['current']['halt'],
  nodes: NodeView[],
  agents: AgentView[],
): Trouble[] {
  const stops = [
    { halt: teamHalt, what: 'the whole team', href: '/team?tab=policy' },
    ...nodes.map(({ name, halt }) => ({ halt, what: `node ${name}`, href: '/nodes' })),
    ...agents.map(({ name, halt }) => ({ halt, what: `agent ${name}`, href: paths.agent(name) })),
  ]
  // The stop on a node that is not shared with the reader shows only in the problems of its agents.
  const onUnseenNodes = agents.flatMap(({ name, node, halt, problem }) =>
    problem?.code === 'emergency_stop' && !halt && !teamHalt && !nodes.some((seen) => seen.name === node)
      ? { title: `Agent ${name} is stopped.`, cure: problem.cause, href: paths.agent(name) }
      : [],
  )
  return [
    ...stops.flatMap(({ halt, what, href }) => (halt ? { ...describeHalt(halt, what), href } : [])),
    ...onUnseenNodes,
  ].map((stop) => ({ ...stop, tone: 'bad' }))
}

export function capTroubles(budgets: Budget[], reader: string): Trouble[] {
  return capWarnings(budgets, reader).map(({ reached, title, about }) => ({
    tone: reached ? 'bad' : 'warn',
    title,
    cure: about,
    href: '/budgets',
  }))
}

/** What harnesses ask of the reader's own machines. */
export function needTroubles(nodes: NodeView[]): Trouble[] {
  return nodes
    .filter(({ access }) => access.mine)
    .flatMap((node) => node.needs.asked.map((question) => needsProblem(node, question)))
    .map((problem) => ({ ...problem, tone: 'warn', title: problem.cause, href: '/nodes' }))
}

/** An agent that only waits for the reader's answer is left to `needTroubles`. */
export function agentTroubles(agents: AgentView[], nodes: NodeView[]): Trouble[] {
  const asksReader = (node: string | null, harness: string): boolean =>
    nodes.some(
      ({ name, access, needs }) =>
        name === node && access.mine && needs.asked.some((question) => question.harness === harness),
    )
  return agents.flatMap(({ name, node, harness, status, problem }) =>
    status === 'failed' && problem && !(problem.code === 'needs_not_allowed' && asksReader(node, harness))
      ? {
          ...problem,
          tone: 'bad',
          title: `Agent ${name} has failed. ${problem.cause}`,
          href: paths.agent(name),
        }
      : [],
  )
}

export function signInTroubles(agents: AgentView[]): Trouble[] {
  return agents
    .filter(
      ({ access, status, subscription }) =>
        access.mine && status === 'ready' && subscription?.signedIn === false,
    )
    .map(({ name }) => ({
      tone: 'warn',
      title: `Agent ${name} is not signed in to its subscription.`,
      cure: 'It cannot answer until you sign it in, on its page.',
      href: paths.agent(name),
    }))
}

export function nodeTroubles(nodes: NodeView[]): Trouble[] {
  return nodes.flatMap((node) => {
    const problem = nodeProblem(node)
    const prefix = node.status === 'online' ? `The sandbox on ${node.name} is broken. ` : ''
    return problem ? { ...problem, tone: 'warn', title: prefix + problem.cause, href: '/nodes' } : []
  })
}
