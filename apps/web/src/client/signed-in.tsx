import { useQuery } from '@tanstack/react-query'
import { type ReactNode, createContext, use } from 'react'
import { SoloPage } from '@/ui/page'
import { trpc } from './api'
import { failureOf } from './failure'
import { LoadFailure } from './loaded'
import type { Me, Permission } from './views'

const MeContext = createContext<Me | null>(null)

/** Renders its children only for someone who is signed in, and so never while prerendering. */
export function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const me = useQuery(trpc.account.me.queryOptions())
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
