import { useQuery } from '@tanstack/react-query'
import { LogOut } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { useMe } from '@/client/signed-in'
import { useAction } from '@/client/use-action'
import { signOutAndGo } from '@/features/accounts/ui'
import { Button } from '@/ui/button'
import { SoloPage } from '@/ui/page'

const CHECK_MS = 5000

export function NoTeamScreen(): ReactNode {
  const { email } = useMe().user
  const signOut = useAction(signOutAndGo)
  // Live updates are a team's. Asking again notices an invitation that is accepted in another tab.
  useQuery(trpc.account.me.queryOptions(undefined, { refetchInterval: CHECK_MS }))
  return (
    <SoloPage
      title="You are in no team"
      about={
        <span className="wrap-anywhere">
          Ask one of a team’s admins to invite {email}, then open the link that you get.
        </span>
      }
    >
      <Button icon={LogOut} busy={signOut.isPending} onClick={() => signOut.mutate()}>
        Sign out
      </Button>
    </SoloPage>
  )
}
