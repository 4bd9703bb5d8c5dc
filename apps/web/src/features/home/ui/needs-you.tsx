import { CircleCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { paths } from '@/client/paths'
import type { AgentView, NodeView, Outputs } from '@/client/views'
import { InboxApproval } from '@/features/approvals/ui'
import { nodeProblem } from '@/features/nodes/ui'
import { ButtonLink } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { plural } from '@/ui/format'
import { Section } from '@/ui/page'

const APPROVALS_SHOWN = 3

interface Props {
  approvals: Outputs['approvals']['list']
  agents: AgentView[]
  nodes: NodeView[]
  /** Show nothing when nothing is wrong. */
  quiet: boolean
}

export function NeedsYou({ approvals, agents, nodes, quiet }: Props): ReactNode {
  const troubles = [
    ...agents.flatMap(({ name, status, problem }) =>
      status === 'failed' && problem
        ? {
            title: `Agent ${name} has failed. ${problem.cause}`,
            problem,
            href: paths.agent(name),
            tone: 'bad' as const,
          }
        : [],
    ),
    ...nodes.flatMap((node) => {
      const problem = nodeProblem(node)
      const prefix = node.status === 'online' ? `The sandbox on ${node.name} is broken. ` : ''
      return problem ? { title: prefix + problem.cause, problem, href: '/nodes', tone: 'warn' as const } : []
    }),
  ]
  const calm = approvals.length === 0 && troubles.length === 0
  if (calm && quiet) return null
  return (
    <Section title="Needs you">
      {calm && (
        <p className="flex items-center gap-2.5 card px-4 py-3">
          <CircleCheck aria-hidden className="size-4 shrink-0 text-good" />
          Nothing. No approval is waiting, no agent has failed and every node is online.
        </p>
      )}
      {approvals.slice(0, APPROVALS_SHOWN).map((approval) => (
        <InboxApproval key={approval.id} approval={approval} />
      ))}
      {approvals.length > APPROVALS_SHOWN && (
        <ButtonLink href="/approvals">
          {plural(approvals.length - APPROVALS_SHOWN, 'more approval')}
        </ButtonLink>
      )}
      {troubles.map(({ title, problem, href, tone }) => (
        <Callout
          key={title}
          tone={tone}
          title={title}
          command={problem.command}
          action={
            <ButtonLink small href={href}>
              Open
            </ButtonLink>
          }
        >
          {problem.cure}
        </Callout>
      ))}
    </Section>
  )
}
