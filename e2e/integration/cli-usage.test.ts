import { chmodSync, cpSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { ROOT } from '../../scripts/root.mjs'
import { serve } from '../support/model'
import { type Env, freePort, launch } from '../support/processes'
import { missing } from '../support/programs'
import { createScratch } from '../support/stack'

describe('the CLI with no server', () => {
  const scratch = createScratch()
  const paddock = (args: string[], env: Env = {}) =>
    scratch.launch(args, { PADDOCK_HOME: join(scratch.root, 'home'), ...env }).done
  afterAll(() => scratch.close())

  test.each([
    ['', /Usage: paddock/],
    ['agnet list', /Did you mean agent/],
    ['agent show', /missing required argument 'name'/],
    ['agent list --colour', /unknown option '--colour'/],
    ['ask agent two words', /too many arguments/],
    ['up --port 70000', /from 0 to 65535/],
    ['up --lend /no/such/folder', /no such folder/],
    ['login localhost:7420', /whole URL/],
    ['login http://127.0.0.1:1 --password-stdin', /--email and --password-stdin together/],
    ['provider add work', /--kind or --preset/],
    ['node unlend', /Name a folder/],
    ['chat agent', /needs a terminal/],
  ])('`paddock %s` is wrong usage', async (line, words) => {
    expect(await paddock(line.split(' ').filter(Boolean))).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(words),
    })
  })

  test('help and the version go to stdout', async () => {
    expect(await paddock(['help', 'ask'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('--thread'),
    })
    expect((await paddock(['--version'])).stdout).toMatch(/^\d+\.\d+\.\d+\n$/)
  })

  test('an error has its cure, and a stack only with --verbose', async () => {
    expect(await paddock(['agent', 'list'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('paddock login'),
    })
    expect((await paddock(['node', 'run'])).stderr).toContain('paddock node join')

    const env = { PADDOCK_URL: `http://127.0.0.1:${await freePort()}`, PADDOCK_TOKEN: 'token' }
    const plain = await paddock(['ask', 'agent', 'hello'], env)
    expect(plain).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^error: Cannot reach .*paddock up.*\n$/),
    })
    expect((await paddock(['agent', '--verbose', 'list'], env)).stderr).toMatch(/^ +at /m)
  })

  test('some other web server is named as such', async () => {
    const other = await serve((_, response) => response.writeHead(200).end('<html>'))
    const { code, stderr } = await paddock(['login', other.url]).finally(other.stop)
    expect([code, stderr]).toEqual([1, expect.stringContaining('not as Paddock does')])
  })

  test.skipIf(missing('bwrap'))('doctor passes a new machine, and warns of an open home', async () => {
    const home = scratch.folder('open home')
    chmodSync(home, 0o755)
    const { code, stdout } = await paddock(['doctor', '--json'], { PADDOCK_HOME: home })
    expect(code).toBe(0)
    expect(JSON.parse(stdout)).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ check: 'home', status: 'warn', command: `chmod 700 '${home}'` }),
        expect.objectContaining({ check: 'sandbox', status: 'ok' }),
        expect.objectContaining({ check: 'enrolment', status: 'todo' }),
      ]),
    )
  })

  test('a package with no build, and then one with no server, says so', async () => {
    const root = scratch.folder('package')
    writeFileSync(join(root, 'package.json'), '{"type": "module"}')
    cpSync(join(ROOT, 'bin'), join(root, 'bin'), { recursive: true })
    const env = { PATH: process.env.PATH, PADDOCK_HOME: join(root, 'home') }
    const run = (...args: string[]) => launch(join(root, 'bin/paddock.js'), args, { env }).done
    expect(await run('up')).toMatchObject({ code: 1, stderr: expect.stringContaining('npm run build') })

    cpSync(join(ROOT, 'dist/cli'), join(root, 'dist/cli'), { recursive: true })
    for (const args of [['up'], ['server'], ['admin', 'reset-owner']]) {
      expect(await run(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining('has no server') })
    }
  })
})
