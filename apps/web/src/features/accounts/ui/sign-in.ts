import { CODE_NEEDED } from '@paddock/contracts/access'
import { getCsrfToken, signIn, signOut } from 'next-auth/react'
import { UNREACHABLE } from '@/client/failure'
import { afterSignIn } from '@/client/sign-in-path'

const WANTED = 'paddock.wanted'

export interface Credentials {
  email: string
  password: string
}

/** The page to go on to. A refused single sign-on comes back without `next`, so the tab remembers it. */
export function wantedPage(): string {
  const isRefused = new URLSearchParams(location.search).has('error')
  return (isRefused && sessionStorage.getItem(WANTED)) || afterSignIn(location.href)
}

function wrongOrigin(): Error {
  return new Error(
    `The server did not take a sign-in from ${location.origin}. Open the address that it printed when it ` +
      'started, or restart it with PADDOCK_PUBLIC_URL set to this one.',
  )
}

/** Throws a sentence to show, or leaves the page. */
export async function signInAndGo(email: string, password: string, code = ''): Promise<void> {
  // next-auth would otherwise send this page's address, which may hold a link's token, and keep it in a cookie.
  const options = { email, password, code, redirect: false, callbackUrl: '/' }
  const result = await signIn('credentials', options).catch(() => undefined)
  if (result?.error) throw new Error(result.error)
  if (!result?.ok) throw wrongOrigin()
  location.replace(wantedPage())
}

export function needsCode(error: unknown): boolean {
  return error instanceof Error && error.message === CODE_NEEDED
}

/**
 * Leaves for a provider, by script: the page's policy lets no form lead to another origin.
 * next-auth's own `signIn` would answer a refusal by loading this page again, with no word of why.
 */
export async function goToProvider(id: string, callbackUrl: string): Promise<void> {
  const body = new URLSearchParams({ csrfToken: (await getCsrfToken()) ?? '', callbackUrl, json: 'true' })
  const response = await fetch(`/api/auth/signin/${id}`, { method: 'POST', body }).catch(() => null)
  if (response?.status === 403) throw wrongOrigin()
  if (!response?.ok) throw new Error(UNREACHABLE)
  sessionStorage.setItem(WANTED, callbackUrl)
  location.assign(((await response.json()) as { url: string }).url)
}

export async function signOutHere(): Promise<void> {
  await signOut({ redirect: false, callbackUrl: '/' })
}

export async function signOutAndGo(): Promise<void> {
  await signOutHere()
  location.replace('/sign-in')
}
