import type { User } from 'next-auth'
import type { OAuthConfig } from 'next-auth/providers/oauth'
import { z } from 'zod'
import type { Settings } from '@/platform/config'

const TIMEOUT_MS = 15_000

/** What a provider says of a person. */
export interface Vouched extends User {
  issuer: string
  /** Only addresses that the provider has verified, the main one first. */
  verifiedEmails: string[]
}

export type SsoProvider = OAuthConfig<Record<string, unknown>>

const claimsSchema = z.object({
  sub: z.string().min(1),
  name: z.string().optional().catch(undefined),
  email: z.string().optional().catch(undefined),
  // Some providers send the flag as text.
  email_verified: z.union([z.boolean(), z.stringbool()]).catch(false),
})

interface Client {
  clientId: string
  clientSecret: string | undefined
}

function openIdProvider(id: string, name: string, issuer: string, client: Client): SsoProvider {
  return {
    id,
    name,
    ...client,
    type: 'oauth',
    wellKnown: `${issuer}/.well-known/openid-configuration`,
    authorization: { params: { scope: 'openid email profile' } },
    idToken: true,
    checks: ['pkce', 'state', 'nonce'],
    httpOptions: { timeout: TIMEOUT_MS },
    userinfo: {
      // A provider may keep the email out of its ID token. The address and its flag must come from one source.
      async request({ client: openId, tokens }) {
        const tokenSet = tokens as Exclude<Parameters<typeof openId.userinfo>[0], string>
        const claims = tokenSet.claims()
        const isWhole = 'email' in claims && 'email_verified' in claims
        return isWhole || !openId.issuer.metadata.userinfo_endpoint ? claims : openId.userinfo(tokenSet)
      },
    },
    profile(given): Vouched {
      const { sub, name: personName, email, email_verified: isVerified } = claimsSchema.parse(given)
      return { id: sub, name: personName, issuer, verifiedEmails: email && isVerified ? [email] : [] }
    },
  }
}

const gitHubUserSchema = z.object({ id: z.number(), login: z.string(), name: z.string().nullish() })
const gitHubEmailsSchema = z.array(
  z.object({ email: z.string(), primary: z.boolean(), verified: z.boolean() }),
)

/** GitHub speaks OAuth without OpenID, and says whether an address is verified only in its list of them. */
function gitHubProvider(site: string, client: Client): SsoProvider {
  const api = site === 'https://github.com' ? 'https://api.github.com' : `${site}/api/v3`
  return {
    id: 'github',
    name: 'GitHub',
    ...client,
    type: 'oauth',
    issuer: `${site}/login/oauth`,
    authorization: { url: `${site}/login/oauth/authorize`, params: { scope: 'read:user user:email' } },
    token: `${site}/login/oauth/access_token`,
    checks: ['state'],
    httpOptions: { timeout: TIMEOUT_MS },
    userinfo: {
      url: `${api}/user`,
      async request({ tokens }) {
        async function get(path: string): Promise<unknown> {
          const response = await fetch(api + path, {
            headers: {
              authorization: `Bearer ${tokens.access_token}`,
              accept: 'application/vnd.github+json',
            },
            signal: AbortSignal.timeout(TIMEOUT_MS),
          })
          if (!response.ok) throw new Error(`GitHub answered ${response.status} at ${path}.`)
          return response.json()
        }
        const profile = { sub: '', user: await get('/user'), emails: await get('/user/emails?per_page=100') }
        return profile
      },
    },
    profile(given): Vouched {
      const { id, login, name } = gitHubUserSchema.parse(given.user)
      const verifiedEmails = gitHubEmailsSchema
        .parse(given.emails)
        .filter(({ verified }) => verified)
        .toSorted((a, b) => Number(b.primary) - Number(a.primary))
        .map(({ email }) => email)
      return { id: String(id), name: name ?? login, issuer: site, verifiedEmails }
    },
  }
}

export function ssoProviders(settings: Settings): SsoProvider[] {
  const clientOf = (prefix: 'OIDC' | 'GITHUB' | 'GOOGLE'): Client | null => {
    const clientId = settings[`PADDOCK_${prefix}_CLIENT_ID`]
    return clientId ? { clientId, clientSecret: settings[`PADDOCK_${prefix}_CLIENT_SECRET`] } : null
  }
  const [oidc, github, google] = [clientOf('OIDC'), clientOf('GITHUB'), clientOf('GOOGLE')]
  return [
    oidc && openIdProvider('oidc', settings.PADDOCK_OIDC_NAME, settings.PADDOCK_OIDC_ISSUER ?? '', oidc),
    github && gitHubProvider(settings.PADDOCK_GITHUB_URL, github),
    google && openIdProvider('google', 'Google', 'https://accounts.google.com', google),
  ].filter((provider) => provider !== null)
}
