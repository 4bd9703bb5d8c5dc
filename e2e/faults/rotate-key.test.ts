import { copyFileSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { TOTP } from 'otpauth'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { ask } from '../support/api'
import { databaseUrlOf, sql } from '../support/services'
import { OWNER, type Stack, cannotRunStack, startStack } from '../support/stack'
import type { Env } from '../support/processes'

const GIVEN_KEY = 'a key that the operator chose, and keeps'

describe.skipIf(cannotRunStack())('rotating the secret key', () => {
  let stack: Stack
  const run = (args: string[], env: Env = {}) => stack.launch(args, { ...stack.server.env, ...env }).done
  beforeAll(async () => void (stack = await startStack()))
  afterAll(() => stack?.close())

  it('keeps everything that was sealed, through a crash and a second rotation, and refuses the old keys', async () => {
    const { api, server } = stack
    await api.secrets.set.mutate({ name: 'plain', value: 'twelve bytes' })
    await stack.addAgent('worker', { tools: { approve: 'auto' }, env: { VALUE: '${secret:plain}' } })
    const totp = new TOTP({ secret: (await api.account.twoFactor.begin.mutate(OWNER)).secret })
    await api.account.twoFactor.confirm.mutate({ code: totp.generate() })
    // A new sealed column needs its own step in the rotation, and a place in this test.
    const sealed = await sql(
      databaseUrlOf(server),
      `SELECT column_name::text AS name FROM information_schema.columns WHERE column_name LIKE 'sealed%' ORDER BY 1`,
    )
    expect(sealed.map(({ name }) => name)).toEqual(['sealedKey', 'sealedTotp', 'sealedValue'])

    expect(await run(['admin', 'rotate-key'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Stop (that one|every server)/),
    })
    await server.stop()
    const file = join(server.home, 'server/secret.key')
    const firstKey = readFileSync(file, 'utf8')
    expect(JSON.parse((await run(['admin', 'rotate-key', '--json'])).stdout)).toMatchObject({ resealed: 3 })
    expect(await run(['server', '--port', '0'], { PADDOCK_SECRET_KEY: firstKey })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('PADDOCK_SECRET_KEY is not the key that this database'),
    })

    // As if it had died between its commit and putting the new key in place.
    renameSync(file, `${file}.next`)
    copyFileSync(`${file}.previous`, file)
    expect((await run(['admin', 'rotate-key'], { PADDOCK_NEW_SECRET_KEY: GIVEN_KEY })).code).toBe(0)
    server.env.PADDOCK_SECRET_KEY = GIVEN_KEY
    await server.start()

    expect((await ask(api, 'worker', '$ echo ${#VALUE}')).output).toContain('12')
    await api.account.signIn.mutate({
      ...OWNER,
      label: 'tests',
      code: totp.generate({ timestamp: Date.now() + 30_000 }),
    })
    expect((await api.audit.list.query({ action: 'team.rotate_key' })).items).toHaveLength(2)
  })
})
