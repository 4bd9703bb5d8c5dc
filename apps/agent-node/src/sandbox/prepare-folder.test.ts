import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, it } from 'vitest'
import { missing } from '../../../../e2e/support/programs'
import { NO_MASK } from '../secrets/text-mask'
import { prepareFolder } from './prepare-folder'
import { commitAll, git, listen, makeMachine, sandbox } from './test-support/machine'

const CLONED = ['.git', '.hidden', 'a']

function withRepository() {
  const machine = makeMachine({ 'origin/a': 'A', 'origin/.hidden': '' })
  commitAll(machine.at('origin'))
  async function cloning(repo: string, lendsInput = {}, specInput = {}) {
    const { plan, spec, lends, log } = await machine.agent({ git: { repo }, ...specInput }, lendsInput)
    const lines: string[] = []
    const input = {
      plan,
      spec,
      lends,
      paths: machine.paths,
      openKeyring: async () => ({ env: plan.env, mask: NO_MASK }),
      logEgress: (entry) => log.push(entry),
      log: (line) => lines.push(line),
    }
    const prepare = (signal = new AbortController().signal) => prepareFolder(sandbox, { ...input, signal })
    return { prepare, folder: plan.folder, lines, log }
  }
  return { ...machine, cloning }
}

describe.skipIf(missing('bwrap', 'git'))('prepareFolder', () => {
  it('clones a lent repository once, however many threads wake', async () => {
    const { cloning, at, folders } = withRepository()
    const { prepare, folder, lines } = await cloning(at('origin'), { folders: folders('origin:ro') })
    await Promise.all([prepare(), prepare()])
    await prepare()
    expect(readdirSync(folder)).toEqual(CLONED)
    expect(git(folder, 'status', '--porcelain')).toBe('')
    expect(lines).toEqual([`Cloning ${at('origin')}`, `Cloned ${at('origin')}`])
  })

  it('clones into an empty lent folder, and leaves one that holds anything', async () => {
    const { cloning, at, folders } = withRepository()
    const repo = pathToFileURL(at('origin')).href
    for (const name of ['empty', 'used']) mkdirSync(at(name))
    writeFileSync(at('used/mine'), '')
    for (const name of ['empty', 'used'])
      await (await cloning(repo, { folders: folders('.') }, { folder: at(name) })).prepare()
    expect([readdirSync(at('empty')), readdirSync(at('used'))]).toEqual([CLONED, ['mine']])
  })

  it('says what to lend for a local repository', async () => {
    const { cloning, at } = withRepository()
    await expect((await cloning(at('origin'))).prepare()).rejects.toThrow(
      `paddock node lend '${at('origin')}' --read-only`,
    )
  })

  it("clones over HTTP through the proxy, and reports git's last words or the lend command", async () => {
    const { cloning, at } = withRepository()
    git(at('origin'), 'update-server-info')
    const port = await listen(
      createServer((request, response) => {
        const file = at(`origin${request.url!.split('?')[0]}`)
        response.statusCode = existsSync(file) ? 200 : 404
        response.end(existsSync(file) ? readFileSync(file) : '')
      }),
    )
    const origin = `http://127.0.0.1:${port}`
    await expect((await cloning(`${origin}/.git`)).prepare()).rejects.toThrow(
      `paddock node lend --port ${port}`,
    )
    await expect((await cloning(`${origin}/typo`, { ports: [port] })).prepare()).rejects.toThrow(
      /fatal: .*not found/,
    )
    const { prepare, folder, log } = await cloning(`${origin}/.git`, { ports: [port] })
    await prepare()
    expect(readdirSync(folder)).toEqual(CLONED)
    expect(log[0]).toMatchObject({ host: 'localhost', port, verdict: 'allowed' })
  })

  it('leaves nothing of a clone that is cut off', async () => {
    const stopping = new AbortController()
    const port = await listen(createServer(() => stopping.abort(new Error('stopped'))))
    const { prepare, folder } = await withRepository().cloning(`http://localhost:${port}/slow`, {
      ports: [port],
    })
    await expect(prepare(stopping.signal)).rejects.toThrow('stopped')
    expect(readdirSync(folder)).toEqual([])
  })

  it('recovers from a node that died while cloning, or while moving the clone up', async () => {
    const { cloning, at, folders } = withRepository()
    const { prepare, folder } = await cloning(at('origin'), { folders: folders('origin') })
    mkdirSync(join(folder, '.paddock-cloning-agent-1/.git'), { recursive: true })
    await prepare()
    expect(readdirSync(folder)).toEqual(CLONED)
    mkdirSync(join(folder, '.paddock-cloned-agent-1'))
    renameSync(join(folder, '.git'), join(folder, '.paddock-cloned-agent-1/.git'))
    await prepare()
    expect(readdirSync(folder)).toEqual(CLONED)
  })
})
