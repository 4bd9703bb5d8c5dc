import { expect, it } from 'vitest'
import { readSettings } from './config'

const read = (env: object) => readSettings(env as NodeJS.ProcessEnv)

it('names what is missing or wrong in the settings for signing in', () => {
  expect(() => read({ PADDOCK_PASSWORDS: 'off' })).toThrow('nobody could sign in')
  expect(() => read({ PADDOCK_PASSWORDS: 'never' })).toThrow('PADDOCK_PASSWORDS must be on or off')
  expect(() => read({ PADDOCK_GOOGLE_CLIENT_ID: 'id' })).toThrow('PADDOCK_GOOGLE_CLIENT_SECRET must be set')
  expect(() => read({ PADDOCK_SSO_DOMAINS: '*.example.com' })).toThrow('whole domains')
  expect(() => read({ PADDOCK_SMTP_URL: 'mail.example.com:587' })).toThrow('smtps://')
})

it('takes an issuer as providers print it', () => {
  const client = { PADDOCK_OIDC_CLIENT_ID: 'id', PADDOCK_OIDC_CLIENT_SECRET: 'secret' }
  for (const tail of ['', '/', '/.well-known/openid-configuration']) {
    expect(
      read({ ...client, PADDOCK_OIDC_ISSUER: `https://id.example.com/realm${tail}` }).PADDOCK_OIDC_ISSUER,
    ).toBe('https://id.example.com/realm')
  }
})
