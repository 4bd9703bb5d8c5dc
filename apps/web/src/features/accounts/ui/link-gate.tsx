import { skipToken, useQuery } from '@tanstack/react-query'
import { type ReactNode, useSyncExternalStore } from 'react'
import { api } from '@/client/api'
import { failureOf } from '@/client/failure'
import { ButtonLink } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { SoloPage } from '@/ui/page'

function onHashChange(listener: () => void): () => void {
  addEventListener('hashchange', listener)
  return () => removeEventListener('hashchange', listener)
}

/** The address's fragment, or null while prerendering. */
export function useLinkToken(): string | null {
  return useSyncExternalStore(
    onHashChange,
    () => location.hash.slice(1),
    () => null,
  )
}

/** Checks the one-time token in the address's fragment, so that a dead link says why before any form is filled in. */
export function LinkGate({
  kind,
  children,
}: {
  kind: 'setup' | 'reset'
  children: (token: string) => ReactNode
}): ReactNode {
  const token = useLinkToken()
  const check = useQuery({
    queryKey: ['link', kind, token],
    queryFn:
      token === null ? skipToken : () => api.account.checkLink.mutate({ kind, token }).then(() => token),
    staleTime: Infinity,
  })
  if (check.data) return children(check.data)
  return check.error && <DeadLink error={check.error} />
}

export function DeadLink({ error }: { error: unknown }): ReactNode {
  return (
    <SoloPage title="This link does not work">
      <Callout tone="bad">{failureOf(error).message}</Callout>
      <ButtonLink href="/sign-in">Go to sign-in</ButtonLink>
    </SoloPage>
  )
}
