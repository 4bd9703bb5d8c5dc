import type { NextAuthOptions, User } from 'next-auth'
import { explainError } from '@/platform/explain-error'
import type { Platform } from '@/platform/platform'
import { endSessions } from './end-sessions'
import { cookieName, identify } from './identify'
import { signInWithPassword } from './sign-in'

/** The server sets this on each request that it hands to Next, over whatever the client sent. */
export const ADDRESS_HEADER = 'x-paddock-address'

/** Browsers keep no cookie for longer. The row decides when a sign-in really ends. */
const COOKIE_SECONDS = 400 * 86_400

/**
 * next-auth allows passwords only with JWT sessions, which cannot be revoked. So the "JWT" here is the
 * opaque token of a Session row, and decoding it is a look-up.
 */
export function authOptions(platform: Platform): NextAuthOptions {
  const { publicUrl } = platform.config
  const cookie = {
    httpOnly: true,
    sameSite: 'lax',
    path: '/',
    secure: publicUrl.startsWith('https:'),
  } as const

  async function authorize(
    form: Record<string, string> = {},
    request: { headers?: Record<string, unknown> },
  ): Promise<User> {
    const header = (name: string): string =>
      typeof request.headers?.[name] === 'string' ? request.headers[name] : ''
    const credentials = { email: String(form.email), password: String(form.password) }
    try {
      const client = {
        kind: 'browser',
        label: header('user-agent'),
        address: header(ADDRESS_HEADER),
      } as const
      const { userId, token } = await signInWithPassword(platform, credentials, client)
      const user = { id: userId, sessionToken: token }
      return user
    } catch (cause) {
      // next-auth hands the message of whatever is thrown here to the browser.
      const error = explainError(cause)
      if (error.code === 'internal') platform.log.error({ err: cause }, 'A sign-in failed')
      throw error
    }
  }

  return {
    secret: platform.cipher.sign('', 'next-auth'),
    session: { strategy: 'jwt', maxAge: COOKIE_SECONDS },
    pages: { signIn: '/sign-in', error: '/sign-in' },
    cookies: {
      sessionToken: { name: cookieName(publicUrl, 'session'), options: cookie },
      csrfToken: { name: cookieName(publicUrl, 'csrf'), options: cookie },
      callbackUrl: { name: cookieName(publicUrl, 'callback'), options: cookie },
    },
    providers: [{ id: 'credentials', type: 'credentials', name: 'Password', credentials: {}, authorize }],
    jwt: {
      encode: ({ token }) => String(token?.sessionToken),
      async decode({ token }) {
        const { user, sessionId } = await identify(platform, token, '')
        return { sub: user.id, name: user.name, email: user.email, sessionId, sessionToken: token }
      },
    },
    callbacks: {
      jwt: ({ token, user }) =>
        user && 'sessionToken' in user ? { ...token, sessionToken: user.sessionToken } : token,
    },
    events: {
      async signOut({ token }) {
        await endSessions(platform, { userId: token.sub ?? '', address: '' }, { id: String(token.sessionId) })
      },
    },
    logger: {
      error: (code) => platform.log.debug({ code }, 'next-auth'),
      warn: (code) => platform.log.debug({ code }, 'next-auth'),
    },
  }
}
