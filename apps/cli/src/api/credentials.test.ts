import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { findTarget, saveCredentials } from './credentials'

const STORED = { url: 'https://one.example.com', token: 'stored' }
let home: string

beforeEach(async () => {
  home = join(mkdtempSync(join(tmpdir(), 'paddock-cli-')), 'home')
  vi.stubEnv('PADDOCK_HOME', home).stubEnv('PADDOCK_URL', '').stubEnv('PADDOCK_TOKEN', '')
  await saveCredentials(STORED)
})

afterEach(() => {
  vi.unstubAllEnvs()
  rmSync(join(home, '..'), { recursive: true })
})

test('a sign-in is kept where only its owner can read it', async () => {
  expect(await findTarget()).toEqual(STORED)
  expect(statSync(home).mode & 0o777).toBe(0o700)
  expect(statSync(join(home, 'credentials.json')).mode & 0o777).toBe(0o600)
})

test('a stored token goes to its own server however that is spelt, and to no other', async () => {
  vi.stubEnv('PADDOCK_URL', 'https://ONE.example.com:443/')
  expect(await findTarget()).toEqual(STORED)
  for (const other of ['https://two.example.com', 'http://one.example.com', 'https://one.example.com:8443']) {
    vi.stubEnv('PADDOCK_URL', other)
    await expect(findTarget()).rejects.toThrow(`not signed in to ${other}`)
  }
})

test('a damaged file names its cure, and does not matter when the environment has both values', async () => {
  writeFileSync(join(home, 'credentials.json'), '{"token": "stored')
  await expect(findTarget()).rejects.toThrow(/damaged.*paddock login/)
  vi.stubEnv('PADDOCK_URL', 'https://two.example.com').stubEnv('PADDOCK_TOKEN', 'given\r\n')
  expect(await findTarget()).toEqual({ url: 'https://two.example.com', token: 'given' })
})
