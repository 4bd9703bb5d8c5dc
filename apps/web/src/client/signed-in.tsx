import { useQuery } from '@tanstack/react-query'
import { type ReactNode, createContext, use, useEffect, useState } from 'react'
import { SoloPage } from '@/ui/page'
import { onOtherTeam } from './access-change'
import { trpc } from './api'
import { failureOf } from './failure'
import { LoadFailure } from './loaded'
import { setShownTeam } from './shown-team'
import type { Me, Permission } from './views'

const MeContext = createContext<Me | null>(null)

/** Renders its children only for someone who is signed in, and so never while prerendering. */
export function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const me = useQuery(trpc.account.me.queryOptions())
  const identity = me.data && `${me.data.user.id} ${me.data.team?.id}`
  const [first, setFirst] = useState(identity)
  if (identity && !first) setFirst(identity)
  // All tabs share one sign-in, so another of them can move this one to another team or person.
  const hasMoved = Boolean(identity && first && identity !== first)
  useEffect(() => {
    if (hasMoved) onOtherTeam()
  }, [hasMoved, me.dataUpdatedAt])

  const teamId = me.data?.team?.id
  useEffect(() => {
    if (identity && !hasMoved) setShownTeam(teamId)
  }, [identity, hasMoved, teamId])

  if (hasMoved) return null
  if (me.data) return <MeContext value={me.data}>{children}</MeContext>
  if (!me.error || failureOf(me.error).code === 'unauthenticated') return null
  return (
    <SoloPage title="The dashboard cannot load">
      <LoadFailure query={me} />
    </SoloPage>
  )
}

export function useMe(): Me {
  const me = use(MeContext)
  if (!me) throw new Error('This screen must be inside <SignedIn>.')
  return me
}

/** For hiding what the server would refuse. */
export function useCan(): (permission: Permission) => boolean {
  const { permissions } = useMe()
  return (permission) => permissions.includes(permission)
}
