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

/** Checks the one-time token in the address's fragment, so that a dead link says why before any form is filled in. */
export function LinkGate({
  kind,
  children,
}: {
  kind: 'setup' | 'reset'
  children: (token: string) => ReactNode
}): ReactNode {
  const token = useSyncExternalStore(
    onHashChange,
    () => location.hash.slice(1),
    () => null,
  )
  const check = useQuery({
    queryKey: ['link', kind, token],
    queryFn:
      token === null ? skipToken : () => api.account.checkLink.mutate({ kind, token }).then(() => token),
    staleTime: Infinity,
  })
  if (check.data) return children(check.data)
  if (!check.error) return null
  return (
    <SoloPage title="This link does not work">
      <Callout tone="bad">{failureOf(check.error).message}</Callout>
      <ButtonLink href="/sign-in">Go to sign-in</ButtonLink>
    </SoloPage>
  )
}
