import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { apiClient } from '../support/api'
import { tryWebSocket } from '../support/sockets'
import { OWNER, cannotRunStack, createScratch, modeSettings, startServer } from '../support/stack'

describe.skipIf(cannotRunStack())('set-up and sign-in', () => {
  const scratch = createScratch()
  let server: Awaited<ReturnType<typeof startServer>>
  const anonymous = () => apiClient(server.url)
  const signIn = async (credentials = OWNER) =>
    (await anonymous().account.signIn.mutate({ ...credentials, label: 'tests' })).token
  const socket = (headers: Record<string, string>) => {
    const opened = tryWebSocket(`${server.url}/api/trpc`, headers)
    onTestFinished(opened.close)
    return opened
  }

  /** Signs in through next-auth, as a browser does. */
  async function browserSignIn(credentials = OWNER, headers: Record<string, string> = {}) {
    const csrf = await fetch(`${server.url}/api/auth/csrf`)
    const cookies = (response: Response) =>
      response.headers
        .getSetCookie()
        .map((cookie) => cookie.split(';')[0])
        .join('; ')
    const response = await fetch(`${server.url}/api/auth/callback/credentials`, {
      method: 'POST',
      headers: { cookie: cookies(csrf), ...headers },
      body: new URLSearchParams({ ...credentials, csrfToken: (await csrf.json()).csrfToken, json: 'true' }),
    })
    return {
      status: response.status,
      body: await response.text(),
      cookie: cookies(response),
      raw: response.headers.getSetCookie(),
    }
  }

  beforeAll(async () => void (server = await startServer(scratch, { env: await modeSettings() })))
  afterAll(() => scratch.close())

  it('makes the first owner only through the printed link, and only once', async () => {
    const token = new URL(server.setupUrl!).hash.slice(1)
    await expect(anonymous().setup.createOwner.mutate({ ...OWNER, token: 'guessed' })).rejects.toThrow(
      'not one that this server made',
    )
    await expect(
      anonymous().setup.createOwner.mutate({ ...OWNER, password: 'short', token }),
    ).rejects.toThrow('at least 8')
    expect(await anonymous().setup.status.query()).toEqual({ needsOwner: true })

    const attempts = await Promise.allSettled(
      [1, 2, 3].map(() => anonymous().setup.createOwner.mutate({ ...OWNER, token })),
    )
    expect(attempts.filter(({ status }) => status === 'fulfilled')).toHaveLength(1)
    await expect(anonymous().account.checkLink.mutate({ kind: 'setup', token })).rejects.toThrow(
      'has been used',
    )
  })

  it('takes an email in any case or with spaces as the same person', async () => {
    const me = await apiClient(
      server.url,
      await signIn({ ...OWNER, email: ' Owner@Example.COM ' }),
    ).account.me.query()
    expect(me).toMatchObject({ user: { email: OWNER.email }, team: { role: 'owner' } })
  })

  it('signs a browser in with an HttpOnly cookie, which no page can read back', async () => {
    const { cookie, raw } = await browserSignIn()
    expect(raw.find((line) => line.includes('.session='))).toMatch(/HttpOnly; SameSite=Lax/)
    expect((await fetch(`${server.url}/api/trpc/account.me`, { headers: { cookie } })).status).toBe(200)
    const session = await (await fetch(`${server.url}/api/auth/session`, { headers: { cookie } })).text()
    expect(session).toContain(OWNER.email)
    expect(session).not.toContain('pdk_')
  })

  it('refuses another origin on HTTP and WebSocket, even with a good cookie', async () => {
    const { cookie } = await browserSignIn()
    const post = async (origin: string) => {
      const headers = { cookie, origin, 'content-type': 'application/json' }
      return (await fetch(`${server.url}/api/trpc/nodes.issueToken`, { method: 'POST', headers, body: '{}' }))
        .status
    }
    for (const origin of [
      'https://elsewhere.example',
      `http://localhost:${server.port + 1}`,
      `http://app.localhost:${server.port}`,
      'null',
    ]) {
      expect([await post(origin), await socket({ cookie, origin }).status]).toEqual([403, 403])
    }
    for (const origin of [server.url, `http://localhost:${server.port}`]) {
      expect([await post(origin), await socket({ cookie, origin }).status]).toEqual([200, 101])
    }
    expect((await browserSignIn(OWNER, { origin: 'https://elsewhere.example' })).status).toBe(403)
    expect(await socket({ origin: server.url }).status).toBe(401)
  })

  it('ends a revoked sign-in at once, open socket and all', async () => {
    const token = await signIn()
    const { id } = (await apiClient(server.url, token).account.sessions.query()).find(
      ({ current }) => current,
    )!
    const open = socket({ authorization: `Bearer ${token}` })
    expect(await open.status).toBe(101)
    await apiClient(server.url, await signIn()).account.revokeSession.mutate({ id })
    expect(await open.closed).toBe(4401)
    await expect(apiClient(server.url, token).nodes.list.query()).rejects.toThrow('expired or was revoked')
  })

  it('signs out everywhere else when the password changes', async () => {
    const [here, elsewhere] = [apiClient(server.url, await signIn()), apiClient(server.url, await signIn())]
    await expect(
      here.account.changePassword.mutate({ current: 'not it', password: 'a new password' }),
    ).rejects.toThrow('not your current')
    await here.account.changePassword.mutate({ current: OWNER.password, password: 'a new password' })
    await expect(elsewhere.account.me.query()).rejects.toThrow('revoked')
    await expect(signIn()).rejects.toThrow('wrong')
    await here.account.changePassword.mutate({ current: 'a new password', password: OWNER.password })
  })

  it('limits guesses from one address without locking the owner out of another', async () => {
    const from = (address: string, password: string) =>
      browserSignIn({ ...OWNER, password }, { 'x-forwarded-for': address })
    const guesses = await Promise.all(
      Array.from({ length: 12 }, (_, index) => from('203.0.113.7', `guess ${index}`)),
    )
    expect(guesses.filter(({ body }) => decodeURIComponent(body).includes('Too many attempts'))).toHaveLength(
      2,
    )
    expect((await from('203.0.113.7', OWNER.password)).status).toBe(401)
    expect((await from('203.0.113.8', OWNER.password)).status).toBe(200)
  })

  it('does not start with another secret key, or with a bad setting', async () => {
    await server.stop()
    const start = (env: object) => scratch.launch(['server', '--port', '0'], { ...server.env, ...env }).done
    expect(await start({ PADDOCK_SECRET_KEY: 'x'.repeat(32) })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('is not the key'),
    })
    const { stderr } = await start({ PADDOCK_SECRET_KEY: 'short', PADDOCK_PUBLIC_URL: 'example.com' })
    expect(stderr).toMatch(/PADDOCK_PUBLIC_URL must be a URL[^]*PADDOCK_SECRET_KEY must have 32/)

    server.env.PADDOCK_RETIRED = '1'
    await server.start()
    expect(server.process.output()).toContain('PADDOCK_RETIRED is not a setting')
    expect(server.setupUrl).toBeNull()
  })
})
