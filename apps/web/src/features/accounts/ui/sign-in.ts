import { signIn, signOut } from 'next-auth/react'
import { afterSignIn } from '@/client/sign-in-path'

/** Throws a sentence to show, or leaves the page. */
export async function signInAndGo(email: string, password: string): Promise<void> {
  // next-auth would otherwise send this page's address, which may hold a link's token, and keep it in a cookie.
  const options = { email, password, redirect: false, callbackUrl: '/' }
  const result = await signIn('credentials', options).catch(() => undefined)
  if (result?.error) throw new Error(result.error)
  if (!result?.ok) {
    throw new Error(
      `The server did not take a sign-in from ${location.origin}. Open the address that it printed when it ` +
        'started, or restart it with PADDOCK_PUBLIC_URL set to this one.',
    )
  }
  location.replace(afterSignIn(location.href))
}

export async function signOutAndGo(): Promise<void> {
  await signOut({ redirect: false, callbackUrl: '/' })
  location.replace('/sign-in')
}
