import { SSO_REFUSALS } from '@paddock/contracts/access'

/** Anyone can write the `error` parameter, so it only picks a sentence and is never shown. */
export function explainRefusal(error: string): string {
  return (
    Object.entries(SSO_REFUSALS).find(([key]) => key === error)?.[1] ??
    'The sign-in did not finish. Try again; if it fails again, the server’s log has the cause.'
  )
}
