import { expect, it } from 'vitest'
import { fillSecrets, hasSoundReferences, httpsRemote, isOneReference, secretHostsSchema } from './secrets'

it('fills each reference once, however it is typed, and takes the value as text', () => {
  const values = { a: '${secret:b} $&', b: 'B' }
  expect(fillSecrets('${ Secret : A }/${secret:b}', (name) => values[name])).toBe('${secret:b} $&/B')
})

it('tells sound references from broken ones', () => {
  expect(['$HOME ${other}', '${secret:a}'].map(hasSoundReferences)).toEqual([true, true])
  expect(['${secret:a', '${secret:}', '${secret:a b}'].map(hasSoundReferences)).toEqual([false, false, false])
  expect(['${secret:a}', 'x${secret:a}', 'token'].map(isOneReference)).toEqual([true, false, false])
})

it('binds a secret to no preset and no top-level domain', () => {
  expect(secretHostsSchema.parse([' Example.com', 'example.com'])).toEqual(['example.com'])
  for (const rule of ['@github', '*.com', '*.com:443'])
    expect(secretHostsSchema.safeParse([rule]).success).toBe(false)
})

it.each([
  ['git@example.com:team/app.git', 'https://example.com/team/app.git'],
  ['git@example.com:/team/app.git', 'https://example.com/team/app.git'],
  ['ssh://git@example.com:2222/team/app.git', 'https://example.com/team/app.git'],
  ['https://example.com:8443/app.git', 'https://example.com:8443/app.git'],
  ['http://example.com/app.git', undefined],
  ['/srv/app.git', undefined],
])('finds the HTTPS form of %s', (repo, expected) => {
  expect(httpsRemote(repo)?.href).toBe(expected)
})
