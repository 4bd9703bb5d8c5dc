import { API_CLOSE_CODES } from '@paddock/contracts/access'
import { toast } from '@/ui/toast'
import { queryClient, refresh } from './query-client'
import { goToSignIn } from './sign-in-path'

const NOTICE = 'paddock.notice'

/** While this tab changes its own access, the server's news of that must not cut off the call's answer. */
let isChanging = false

export function onSignedOut(): void {
  if (!isChanging) goToSignIn()
}

/** A whole page load, so that no tab shows one team while it acts on another. */
export function onOtherTeam(): void {
  if (!isChanging) location.replace('/')
}

export function onSocketClosed(code: number | undefined): void {
  if (isChanging) return
  // With `account.me` gone too, nothing shows until it is known who this is now.
  if (code === API_CLOSE_CODES.changed) void queryClient.resetQueries()
  // A browser is not told why a socket was refused. If the sign-in has ended, this finds out.
  else void refresh('account.me')
}

/** Makes a call that changes or ends this sign-in's team or role, and then loads the page that it names. */
export async function changeOwnAccess(call: () => Promise<{ to: string; notice?: string }>): Promise<void> {
  isChanging = true
  const { to, notice } = await call().catch((error: unknown) => {
    isChanging = false
    void refresh('account.me')
    throw error
  })
  if (notice) sessionStorage.setItem(NOTICE, notice)
  location.replace(to)
}

/** Says what the page before this one had no time to. */
export function showNotice(): void {
  const notice = sessionStorage.getItem(NOTICE)
  sessionStorage.removeItem(NOTICE)
  if (notice) toast(notice)
}
