import { X509Certificate } from 'node:crypto'
import { statSync, writeFileSync } from 'node:fs'
import { expect, it, onTestFinished, vi } from 'vitest'
import { makeMachine } from '../sandbox/test-support/machine'
import { openAuthority } from './authority'

it('makes one private authority, and replaces it when damaged or well before it expires', async () => {
  const file = makeMachine().paths.authority
  const [first, second] = await Promise.all([openAuthority(file), openAuthority(file)])
  expect(second.certificate).toBe(first.certificate)
  expect(statSync(file).mode & 0o777).toBe(0o600)

  vi.setSystemTime(Date.parse(new X509Certificate(first.certificate).validTo) - 90 * 86_400_000)
  onTestFinished(() => void vi.useRealTimers())
  const renewed = await openAuthority(file)
  expect(renewed.serial).not.toBe(first.serial)
  writeFileSync(file, 'damaged')
  expect((await openAuthority(file)).serial).not.toBe(renewed.serial)
})

it('issues certificates for names and for addresses', async () => {
  const authority = await openAuthority(makeMachine().paths.authority)
  const leaf = async (host: string) => new X509Certificate((await authority.issue(host)).cert)
  const named = await leaf('api.example.test')
  expect(named.verify(new X509Certificate(authority.certificate).publicKey)).toBe(true)
  expect([named.ca, named.subjectAltName]).toEqual([false, 'DNS:api.example.test'])
  expect((await leaf('[2001:db8::1]')).checkIP('2001:db8::1')).toBeDefined()
})
