import { cpSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { ask, ofType, send, storedEvents } from '../support/api'
import { brokenPromises } from '../support/invariants'
import { createDatabase } from '../support/services'
import { type Stack, cannotRunStack, startStack } from '../support/stack'
import { waitFor } from '../support/wait'

function copyFolder(from: string, to: string) {
  rmSync(to, { recursive: true, force: true })
  cpSync(from, to, { recursive: true })
}

describe.skipIf(cannotRunStack())('a restore from an old copy', () => {
  let stack: Stack
  let folder: string
  const eventsOf = async (name: string) =>
    storedEvents(stack.api, (await stack.api.threads.get.query({ agent: 'worker', name })).id)

  beforeAll(async () => {
    stack = await startStack()
    folder = (await stack.addAgent('worker', { tools: { approve: 'auto' } })).folder!
  })
  afterAll(() => stack?.close())

  /** With the server stopped. Returns the function that puts the copy back. */
  async function copyDatabase() {
    const { env, home } = stack.server
    if (env.DATABASE_URL) {
      const copy = await createDatabase(env.DATABASE_URL)
      return () => void (env.DATABASE_URL = copy)
    }
    const [data, copy] = [join(home, 'server/database/data'), join(stack.root, 'database-copy')]
    copyFolder(data, copy)
    return () => copyFolder(copy, data)
  }

  it('of the server’s database: the node gives back what the server lost, and runs nothing again', async () => {
    const texts = ['$ echo one >> runs.txt', '$ echo two >> runs.txt', '$ echo three >> runs.txt']
    await ask(stack.api, 'worker', texts[0]!, { thread: 'old' })
    await stack.node.stop()
    const pending = await send(stack.api, 'worker', texts[1]!, { thread: 'old' })
    await stack.server.stop()
    const restore = await copyDatabase()
    await stack.server.start()
    await stack.node.start()
    await pending.ended()
    await ask(stack.api, 'worker', texts[2]!, { thread: 'old' })
    await ask(stack.api, 'worker', 'say in a new thread', { thread: 'new' })
    const withoutUsage = async (thread: string) =>
      (await eventsOf(thread))
        .filter(({ type }) => type !== 'usage')
        .map((event) => [event.type, event.turn, 'text' in event && event.text])
    const before = [await withoutUsage('old'), await withoutUsage('new')]

    await stack.server.stop()
    restore()
    await stack.server.start()
    await waitFor('the replay', async () => ofType(await eventsOf('new'), 'turn_end')[0])
    expect([await withoutUsage('old'), await withoutUsage('new')]).toEqual(before)
    await ask(stack.api, 'worker', 'say still here', { thread: 'old' })
    expect(brokenPromises(await eventsOf('old'), [...texts, 'say still here'])).toEqual([])
    expect(readFileSync(join(folder, 'runs.txt'), 'utf8')).toBe('one\ntwo\nthree\n')
  })

  it('of the node’s disk: its new events are not mistaken for old ones, and a forgotten turn ends', async () => {
    const copy = join(stack.root, 'node-copy')
    await stack.node.stop()
    copyFolder(stack.node.home, copy)
    await stack.node.start()
    await ask(stack.api, 'worker', 'say one', { thread: 'disk' })
    const forgotten = await send(stack.api, 'worker', '$ sleep 600', { thread: 'disk' })
    await forgotten.next('tool_call')

    await stack.node.stop('SIGKILL')
    copyFolder(copy, stack.node.home)
    await stack.node.start()
    expect((await forgotten.ended()).status).toBe('interrupted')
    expect((await ask(stack.api, 'worker', 'say two', { thread: 'disk' })).reply).toBe('two')
    expect(brokenPromises(await eventsOf('disk'), ['say one', '$ sleep 600', 'say two'])).toEqual([])
  })
})
