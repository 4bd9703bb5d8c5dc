import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { serve } from '../support/model'
import { type Env, type Launched, commandLineOf, descendantsOf } from '../support/processes'
import { missing } from '../support/programs'
import { type Scratch, createScratch } from '../support/stack'
import { waitFor } from '../support/wait'
import { commitWorkingTree, succeed } from './support/checkout'
import { OWNER_ENV, WHOLE_DASHBOARD, createRunning, visitDashboard } from './support/running'

const START = ['npm', 'start', '--', '--port', '0', '--json']
const ONLY_LOOPBACK = [
  'bwrap',
  '--dev-bind',
  '/',
  '/',
  '--unshare-net',
  '--unshare-pid',
  '--proc',
  '/proc',
  '--die-with-parent',
]
const ANY_WORK = /Installing|Building/

describe.skipIf(missing('npm', 'git', 'bwrap'))('npm start in a fresh clone', () => {
  const running = createRunning()
  const engineRequests: unknown[] = []
  let engineMirror: Awaited<ReturnType<typeof serve>>
  let scratch: Scratch
  let clone: string
  let env: Env
  let first: Awaited<ReturnType<typeof running.up>>

  /** Signals npm alone, and returns the processes under it that never end. */
  async function leftAfter(npm: Launched, signal: NodeJS.Signals) {
    const family = descendantsOf(npm.pid)
    expect(family).not.toEqual([])
    const left = () => family.map(commandLineOf).filter(Boolean)
    await npm.stop(signal)
    await waitFor('them to end', () => left().length === 0, 20_000).catch(() => {})
    return left()
  }

  beforeAll(async () => {
    scratch = createScratch()
    clone = join(scratch.root, 'my clone')
    await succeed(scratch.root, [
      'git',
      'clone',
      '-q',
      await commitWorkingTree(scratch.folder('source')),
      clone,
    ])
    engineMirror = await serve((request, response) => {
      engineRequests.push(request.url)
      response.writeHead(404).end()
    })
    env = {
      PADDOCK_HOME: scratch.folder('home'),
      NODE_ENV: 'production',
      PRISMA_ENGINES_MIRROR: engineMirror.url,
      // An engine that is already in the cache would hide a download.
      XDG_CACHE_HOME: scratch.folder('cache'),
    }
    first = await running.up(clone, START, env)
  })
  afterAll(async () => {
    await running.stopAll()
    engineMirror?.stop()
    await scratch.close()
  })

  it('installs, builds, and prints the link for the first owner', async () => {
    expect(first.process.printed.stderr).toMatch(/Installing[^]+Building/)
    expect((await fetch(first.setupUrl!)).status).toBe(200)
    expect(await visitDashboard(first.url)).toEqual(WHOLE_DASHBOARD)
  })

  it("never asks for Prisma's engine, and changes no file that git sees", async () => {
    expect(engineRequests).toEqual([])
    expect((await succeed(clone, ['git', 'status', '--short'])).stdout).toBe('')
  })

  it('leaves no process when npm is stopped', async () => {
    expect(await leftAfter(first.process, 'SIGTERM')).toEqual([])
  })

  it('starts again with nothing to do, and leaves no process when npm is killed', async () => {
    const { process } = await running.up(clone, START, { ...env, ...OWNER_ENV })
    expect(process.output()).not.toMatch(ANY_WORK)
    expect(await leftAfter(process, 'SIGKILL')).toEqual([])
  })

  it('has a `paddock`, and starts with no network', async () => {
    const { stdout } = await succeed(clone, ['node_modules/.bin/paddock', '--version'])
    expect(stdout).toMatch(/\d+\.\d+\.\d+/)

    const { process } = await running.up(clone, [...ONLY_LOOPBACK, ...START], env)
    expect(process.output()).toMatch(/Node \S+ is online/)
    expect(process.output()).not.toMatch(ANY_WORK)
    await process.stop()
  })

  it('builds again after a change, and leaves no process when stopped on the way', async () => {
    appendFileSync(join(clone, 'apps/cli/src/main.ts'), '\n')
    const npm = running.start(clone, START, env)
    await npm.waitForOutput(/Building: cli/)
    expect(npm.output()).not.toContain('Installing')
    expect(await leftAfter(npm, 'SIGINT')).toEqual([])
  })
})
