/** A whole page load, so that nothing that the last person saw stays in memory. */
export function goToSignIn(): void {
  const here = location.pathname + location.search
  if (location.pathname === '/sign-in') return
  location.replace(here === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next: here })}`)
}

/** Where to go after signing in. Anyone can write `next`, so it counts only if it stays on this origin. */
export function afterSignIn(signInUrl: string): string {
  const { origin, searchParams } = new URL(signInUrl)
  const next = searchParams.get('next') ?? ''
  return origin + (next.startsWith('/') ? next : '/')
}
