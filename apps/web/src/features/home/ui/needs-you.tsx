import { CircleCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { ProblemCallout } from '@/client/problem-callout'
import type { Outputs } from '@/client/views'
import { InboxApproval } from '@/features/approvals/ui'
import { ButtonLink } from '@/ui/button'
import { plural } from '@/ui/format'
import { Section } from '@/ui/page'
import type { Trouble } from './troubles'

const APPROVALS_SHOWN = 3

interface Props {
  approvals: Outputs['approvals']['list']
  troubles: Trouble[]
  /** Show nothing when nothing is wrong. */
  quiet: boolean
}

export function NeedsYou({ approvals, troubles, quiet }: Props): ReactNode {
  const calm = approvals.length === 0 && troubles.length === 0
  if (calm && quiet) return null
  return (
    <Section title="Needs you">
      {calm && (
        <p className="flex items-center gap-2.5 card px-4 py-3">
          <CircleCheck aria-hidden className="size-4 shrink-0 text-good" />
          Nothing. No approval waits for you, nothing has failed, and no cap is near.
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
      {troubles.map(({ title, cure, command, href, tone }, index) => (
        <ProblemCallout
          key={`${index} ${title}`}
          tone={tone}
          problem={{ cause: title, cure, command }}
          action={
            <ButtonLink small href={href}>
              Open
            </ButtonLink>
          }
        />
      ))}
    </Section>
  )
}
