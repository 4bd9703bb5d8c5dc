import { useQuery } from '@tanstack/react-query'
import Link from 'next/link'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { paths } from '@/client/paths'
import type { Outputs } from '@/client/views'
import { ScriptBadge } from '@/features/providers/ui'
import { ApprovalCard } from './approval-card'

/** An approval shown away from its thread. */
export function InboxApproval({ approval }: { approval: Outputs['approvals']['list'][number] }): ReactNode {
  const agent = useQuery(trpc.agents.list.queryOptions()).data?.find(({ name }) => name === approval.agent)
  const aside = (
    <>
      {agent?.scripted && <ScriptBadge />}
      <p className="text-xs text-muted wrap-anywhere">
        For {approval.askedBy}
        {!approval.canOpen && ', in a private thread'}
      </p>
      {approval.canOpen && (
        <Link href={paths.thread(approval.threadId)} prefetch={false} className="link text-xs">
          Open thread
        </Link>
      )}
    </>
  )
  return (
    <ApprovalCard
      request={approval}
      agent={approval.agent}
      folder={agent?.folder}
      canAnswer={approval.canAnswer}
      canConfigure={agent?.access.rights.includes('configure') ?? false}
      aside={aside}
    />
  )
}
