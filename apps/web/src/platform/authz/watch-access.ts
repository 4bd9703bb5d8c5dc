import { isPaddockError } from '@paddock/contracts/errors'
import type { Caller } from './actors'
import type { Visit } from './authorize'

/** In case the wake-up that announces a change is lost. It bounds how long a removed member keeps a connection. */
const RECHECK_MS = 4000

/** Tells a person's open connections to check that what they were let in as still holds. */
export function accountChannel(userId: string): string {
  return `account:${userId}`
}

/**
 * Calls `lost` once the credential behind a connection is revoked, or its team or role is no longer the one
 * that `caller` had. Whatever was authorized earlier on that connection must then end. Returns how to stop watching.
 */
export function watchAccess(
  visit: Visit,
  caller: Caller,
  lost: (how: 'signedOut' | 'changed') => void,
): () => void {
  const check = (): void =>
    void visit.identify().then(
      ({ team }) => {
        if (team?.id !== caller.team?.id || team?.role !== caller.team?.role) lost('changed')
      },
      (error: unknown) => {
        if (isPaddockError(error)) lost('signedOut')
      },
    )
  const timer = setInterval(check, RECHECK_MS)
  const subscribed = visit.platform.bus.subscribe(accountChannel(caller.user.id), check)
  return () => {
    clearInterval(timer)
    void subscribed.then((unsubscribe) => unsubscribe())
  }
}
