import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { ask } from '../support/api'
import { MODEL_KEY, MODEL_NAME } from '../support/model'
import { missing } from '../support/programs'
import { OWNER, type Stack, cannotRunStack, startStack } from '../support/stack'

describe.skipIf(cannotRunStack())('the commands that manage things', () => {
  let stack: Stack
  beforeAll(async () => {
    stack = await startStack()
  })
  afterAll(() => stack?.close())

  const words = (line: string | string[]) => (Array.isArray(line) ? line : line.split(' '))
  async function succeeds(line: string | string[], input?: string) {
    const { code, stdout, stderr } = await stack.cli(words(line), input).done
    if (code !== 0) throw new Error(`Exit code ${code}: ${stderr}`)
    return stdout
  }
  async function fails(line: string | string[], input?: string) {
    const { code, stdout, stderr } = await stack.cli(words(line), input).done
    expect([code, stdout]).toEqual([1, ''])
    return stderr
  }
  const json = async (line: string | string[], input?: string) =>
    JSON.parse(await succeeds([...words(line), '--json'], input))
  const spec = (name: string, more = 'node = "first"') =>
    `name = "${name}"\n${more}\n[model]\nprovider = "model"\nname = "${MODEL_NAME}"\n`
  /** Runs commands on a machine of its own, with no token in its environment. */
  const machine = (name: string) => (line: string, input?: string) =>
    stack.launch(words(line), { PADDOCK_HOME: join(stack.root, name) }, input)

  test('provider: a wrong key is told by `test`, and mended by `edit`', async () => {
    const add = `provider add Work --kind openai --base-url ${stack.model.url}`
    expect(await fails(add)).toContain('--key-stdin')
    expect(await json(`${add} --key-stdin`, 'sk-wrong-key-0123')).toMatchObject({
      name: 'work',
      hasKey: true,
    })
    expect(stack.model.requests).toEqual([])
    expect(await fails('provider test work')).toMatch(/refused its API key[^]*paddock provider edit/)

    await succeeds('provider edit work --key-stdin --price-in 3 --price-out .5', `\uFEFF${MODEL_KEY}\r\n`)
    expect(await succeeds('provider test work')).toContain('works')
    expect(await succeeds('provider models work')).toContain(MODEL_NAME)
    expect(stack.logs()).not.toMatch(new RegExp(`sk-wrong-key-0123|${MODEL_KEY}`))
  })

  test('provider: presets, the practice label, and removal only with --yes', async () => {
    expect(await json('provider add local --preset ollama --on-node first')).toMatchObject({
      kind: 'openai-compatible',
      node: 'first',
    })
    expect(await succeeds('provider add try --kind practice')).toContain('a script, not a model')
    expect(await stack.cli(words('provider remove local')).done).toMatchObject({ code: 2 })
    await succeeds('--yes provider remove local')
    const table = await succeeds('provider list')
    expect(table).toMatch(/^try +practice \(a script, not a model\)/m)
    expect(table).not.toContain('local')
  })

  test('agent: from a spec saved on Windows to its removal', async () => {
    const file = join(stack.root, 'my agent.toml')
    writeFileSync(file, `\uFEFF${spec('café').replaceAll('\n', '\r\n')}`)
    expect(await succeeds(['agent', 'apply', file])).toContain('Created agent café')
    const shown = await json('agent show CAFÉ')
    expect(shown).toMatchObject({ name: 'café', node: 'first', harness: 'builtin', status: 'ready' })
    expect(await succeeds('agent spec café')).toBe(spec('café'))

    const follow = stack.cli(words('agent logs café --follow'))
    await follow.waitForOutput(/is ready/)
    expect(await json('agent stop café')).toMatchObject({ status: 'stopped' })
    await follow.waitForOutput(/is stopped/)
    await follow.stop()
    expect(follow.printed.stdout.match(/is ready/g)).toHaveLength(1)
    expect(await json('agent logs café --lines 1')).toEqual([expect.stringContaining('is stopped')])

    expect(await json('agent start café')).toMatchObject({ status: 'ready' })
    expect(await succeeds('agent list')).toMatch(/^café +ready +first/m)
    expect(await succeeds('agent remove café -y')).toContain(shown.folder)
    expect(await stack.api.agents.list.query()).toEqual([])
  })

  test('agent apply: each bad file names itself and its fault', async () => {
    const file = join(stack.root, 'bad.toml')
    const faults = [
      [spec('bad', 'foldr = "/"'), /bad\.toml: line 2: .*"folder"/],
      [Buffer.from(spec('café'), 'latin1'), /bad\.toml: .*Save it as UTF-8/],
      ['#'.repeat(300_000), /bad\.toml: .*at most 256 KB/],
    ] as const
    for (const [content, fault] of faults) {
      writeFileSync(file, content)
      expect(await fails(['agent', 'apply', file])).toMatch(fault)
    }
  })

  test('node: join, lend, run, go offline and be revoked', async () => {
    const laptop = machine('laptop')
    const [lent, unlent] = [stack.folder('lent'), stack.folder('unlent')]
    const { token } = await json('node token')
    const joined = await laptop(`node join ${stack.url} --name laptop --lend ${lent}`, `${token}\n`).done
    expect(joined).toMatchObject({ code: 0, stderr: '' })
    expect(await fails('agent apply -', spec('far', `node = "laptop"\nfolder = "${unlent}"`))).toMatch(
      /spec is saved.*laptop is offline.*paddock node run/,
    )
    expect(await laptop('doctor').done).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^fail +node/m),
    })

    const daemon = laptop('node run')
    await daemon.waitForOutput(/Node laptop is online/)
    expect(await json('node list')).toMatchObject([{ name: 'first' }, { name: 'laptop', status: 'online' }])
    expect(await fails('agent start far')).toContain(`\n  paddock node lend ${unlent}\n`)
    await laptop(`node lend ${unlent} --port 5432`).done
    expect(await json('agent start far')).toMatchObject({ status: 'ready', folder: unlent })
    await laptop(`node unlend ${lent}`).done
    expect(JSON.parse((await laptop('node lend --json').done).stdout)).toMatchObject({
      folders: [{ path: unlent, readOnly: false }],
      ports: [5432],
    })

    await succeeds('node revoke laptop --yes')
    expect(await daemon.done).toMatchObject({ code: 1, stderr: expect.stringContaining('revoked') })
  })

  test('file: bytes go in and come out the same, and nothing is replaced unasked', async () => {
    await stack.addAgent('files')
    const [source, copies] = [join(stack.root, 'data.bin'), stack.folder('copies')]
    writeFileSync(source, randomBytes(3_000_000))
    expect(await json(`file put files ${source} in/`)).toEqual({ path: 'in/data.bin', bytes: 3_000_000 })
    expect(await json('file list files in')).toMatchObject([{ name: 'data.bin', bytes: 3_000_000 }])
    await succeeds(`file get files in/data.bin ${copies}`)
    expect(readFileSync(join(copies, 'data.bin')).equals(readFileSync(source))).toBe(true)

    expect(await fails(`file get files in/data.bin ${copies}`)).toContain('--overwrite')
    expect(await fails('file put files - in/data.bin', 'new')).toContain('--overwrite')
    await succeeds('file put files - in/data.bin --overwrite', 'new')
    expect(await succeeds('file get files in/data.bin -')).toBe('new')
  })

  test.skipIf(missing('curl'))('usage, audit and the network log show what a turn did', async () => {
    await stack.addAgent('busy', { tools: { approve: 'auto' } })
    await ask(stack.api, 'busy', `$ curl -s --noproxy '' ${stack.model.url}`)
    expect((await json('usage --days 1')).total).toMatchObject({ calls: 2, outputTokens: 20 })
    expect(await json('usage --calls --limit 1')).toMatchObject([{ agent: 'busy', status: 200 }])
    expect(await succeeds('audit')).toMatch(/agent\.create +busy/)
    await expect
      .poll(() => json('agent network busy'), { timeout: 30_000 })
      .toMatchObject([{ host: 'localhost', port: stack.model.port, verdict: 'refused' }])
  })

  test('login in the browser, then sessions and logout', async () => {
    const desk = machine('desk')
    const login = desk(`login ${stack.url}`)
    const [, code] = await login.waitForOutput(/device\?code=([\w-]+)/)
    await stack.api.account.device.answer.mutate({ code: code!, allow: true })
    expect(await login.done).toMatchObject({ code: 0, stdout: expect.stringContaining(OWNER.email) })
    const sessions = JSON.parse((await desk('session list --json').done).stdout) as {
      id: string
      current: boolean
    }[]
    await succeeds(`session revoke ${sessions.find(({ current }) => current)!.id} --yes`)
    expect((await desk('whoami').done).stderr).toMatch(/revoked[^]*paddock login/)
    expect((await desk('logout').done).code).toBe(0)
    expect(existsSync(join(stack.root, 'desk/credentials.json'))).toBe(false)
  })

  test('a changed password signs in, the old one does not, and logout ends the sign-in', async () => {
    await succeeds('password', `${OWNER.password}\r\n a new password \r\n`)
    const desk = machine('desk')
    const login = `login ${stack.url} --email ${OWNER.email} --password-stdin`
    expect((await desk(login, OWNER.password).done).code).toBe(1)
    expect((await desk(login, ' a new password \n').done).code).toBe(0)
    expect(JSON.parse((await desk('whoami --json').done).stdout).user.email).toBe(OWNER.email)
    await desk('logout').done
    expect(await stack.api.account.sessions.query()).toHaveLength(1)
  })
})
