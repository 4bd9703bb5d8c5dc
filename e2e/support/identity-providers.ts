import { randomUUID } from 'node:crypto'
import type { RequestListener } from 'node:http'
import { text } from 'node:stream/consumers'
import Provider from 'oidc-provider'
import { serve } from './model'

const CLIENT = { id: 'paddock', secret: 'the-client-secret' }

export interface Claims {
  sub: string
  email?: string
  email_verified?: boolean | string
  name?: string
}

/** A real OpenID provider. It signs in whoever `signInAs` named last, without showing a page. */
export async function startOidc(paddockUrl: string) {
  let listener: RequestListener | undefined
  let person: Claims = { sub: 'nobody' }
  const server = await serve((request, response) => listener?.(request, response))
  const provider = new Provider(server.url, {
    clients: [
      {
        client_id: CLIENT.id,
        client_secret: CLIENT.secret,
        redirect_uris: [`${paddockUrl}/api/auth/callback/oidc`],
      },
    ],
    claims: { email: ['email', 'email_verified'], profile: ['name'] },
    pkce: { required: () => true },
    cookies: { keys: ['for tests'] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ ...person }) }),
  })
  const answer = provider.callback()

  async function interact(...[request, response]: Parameters<RequestListener>) {
    const grant = new provider.Grant({ accountId: person.sub, clientId: CLIENT.id })
    grant.addOIDCScope('openid email profile')
    const result = { login: { accountId: person.sub }, consent: { grantId: await grant.save() } }
    await provider.interactionFinished(request, response, result)
  }
  listener = (request, response) =>
    void (request.url?.startsWith('/interaction/') ? interact : answer)(request, response)

  return {
    ...server,
    env: {
      PADDOCK_OIDC_ISSUER: server.url,
      PADDOCK_OIDC_CLIENT_ID: CLIENT.id,
      PADDOCK_OIDC_CLIENT_SECRET: CLIENT.secret,
      PADDOCK_OIDC_NAME: 'Example SSO',
    },
    signInAs: (claims: Claims) => void (person = claims),
  }
}

/** Stands in for GitHub Enterprise Server: its web application flow, `GET /user` and `GET /user/emails`. */
export async function startGitHub() {
  let person = { id: 0, emails: [] as { email: string; primary: boolean; verified: boolean }[] }
  const [code, accessToken] = [randomUUID(), randomUUID()]
  const server = await serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://github')
    const json = (status: number, body: object) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))

    if (pathname === '/login/oauth/authorize') {
      const back = new URLSearchParams({ code, state: searchParams.get('state')! })
      return response.writeHead(302, { location: `${searchParams.get('redirect_uri')}?${back}` }).end()
    }
    if (pathname === '/login/oauth/access_token') {
      const isClient = request.headers.authorization === `Basic ${btoa(`${CLIENT.id}:${CLIENT.secret}`)}`
      const isGood = isClient && new URLSearchParams(await text(request)).get('code') === code
      return json(
        200,
        isGood ? { access_token: accessToken, token_type: 'bearer' } : { error: 'bad_verification_code' },
      )
    }
    if (request.headers.authorization !== `Bearer ${accessToken}`)
      return json(401, { message: 'Bad credentials' })
    // A profile's public address is whatever its owner chose to show.
    const profile = { id: person.id, login: `user-${person.id}`, name: null, email: 'owner@example.com' }
    return json(200, pathname === '/api/v3/user/emails' ? person.emails : profile)
  })
  return {
    ...server,
    env: {
      PADDOCK_GITHUB_URL: server.url,
      PADDOCK_GITHUB_CLIENT_ID: CLIENT.id,
      PADDOCK_GITHUB_CLIENT_SECRET: CLIENT.secret,
    },
    signInAs: (next: typeof person) => void (person = next),
  }
}
