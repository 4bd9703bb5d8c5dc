import { pathToFileURL } from 'node:url'
import { expect, it, onTestFinished } from 'vitest'
import { missing } from '../support/programs'
import { createScratch } from '../support/stack'
import { commitWorkingTree, succeed } from './support/checkout'
import { OWNER_ENV, WHOLE_DASHBOARD, createRunning, visitDashboard } from './support/running'

it.skipIf(missing('npm', 'git'))('installs from a git URL, and runs', async () => {
  const scratch = createScratch()
  const running = createRunning()
  onTestFinished(async () => {
    await running.stopAll()
    await scratch.close()
  })
  const source = await commitWorkingTree(scratch.folder('source'))
  const app = scratch.folder('app')
  await succeed(app, ['npm', 'install', '--prefix', '.', `git+${pathToFileURL(source).href}`])

  const command = ['node_modules/.bin/paddock', 'up', '--port', '0', '--json']
  const { url, process } = await running.up(app, command, {
    PADDOCK_HOME: scratch.folder('home'),
    ...OWNER_ENV,
  })
  expect(await visitDashboard(url)).toEqual(WHOLE_DASHBOARD)
  expect(process.output()).toMatch(/Node \S+ is online/)
})
