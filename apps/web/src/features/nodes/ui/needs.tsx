import type { Problem } from '@paddock/contracts/errors'
import { type Need, type NeedGrant, describeNeed } from '@paddock/contracts/harness'
import type { ReactNode } from 'react'
import { ProblemCallout } from '@/client/problem-callout'
import type { NodeView } from '@/client/views'

function needLine(need: Need): string {
  return `${describeNeed(need).replace(/^./, (letter) => letter.toUpperCase())}: “${need.reason}”`
}

/** The reasons are the harness's author's own words. */
export function NeedList({ needs }: { needs: Need[] }): ReactNode {
  return (
    <ul className="wrap-anywhere">
      {needs.map((need, index) => (
        <li key={index}>{needLine(need)}</li>
      ))}
    </ul>
  )
}

/** There is no button for it: a server that could answer for a machine could open it up. */
export function needsProblem({ name, access }: NodeView, { harness, needs }: NeedGrant): Problem {
  const who = access.mine
    ? 'run this on the machine'
    : `its owner, ${access.owner.name}, runs this on the machine`
  return {
    code: 'needs_not_allowed',
    cause: `The ${harness} harness asks node ${name} for more than the sandbox gives.`,
    cure: [
      ...needs.map((need) => `• ${needLine(need)}`),
      `Its agents there wait until the machine itself allows that. To allow it, ${who}:`,
    ].join('\n'),
    command: `paddock harness allow ${harness}`,
  }
}

export function NeedsQuestion({ node, question }: { node: NodeView; question: NeedGrant }): ReactNode {
  return <ProblemCallout tone="warn" problem={needsProblem(node, question)} />
}
