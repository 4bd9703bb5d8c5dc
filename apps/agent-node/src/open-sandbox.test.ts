import { afterEach, expect, it, vi } from 'vitest'
import { openSandbox } from './open-sandbox'

afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

function openOn(platform: NodeJS.Platform, asked: string) {
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform)
  vi.stubEnv('PADDOCK_SANDBOX', asked)
  return openSandbox()
}

it.each([
  ['linux', '', 'bubblewrap'],
  ['darwin', '', 'sandbox-runtime'],
  ['linux', ' Sandbox-Runtime\r', 'sandbox-runtime'],
] as const)('on %s, takes %j for %s', async (platform, asked, backend) => {
  expect((await openOn(platform, asked)).backend).toBe(backend)
})

it.each([
  ['linux', 'none'],
  ['linux', 'docker'],
  ['darwin', 'bubblewrap'],
] as const)('on %s, refuses %s and names the choices', async (platform, asked) => {
  await expect(openOn(platform, asked)).rejects.toThrow(/names no sandbox.*set it to sandbox-runtime/)
})

it('falls back on nothing where it has no sandbox', async () => {
  const { sandbox } = await openOn('freebsd', '')
  expect(await sandbox.check()).toMatchObject({ code: 'no_sandbox' })
})
