import { execFileSync } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { LIMITS } from '@paddock/contracts/limits'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { ask, ofType, send } from '../support/api'
import { enrolBareNode } from '../support/bare-node'
import { MODEL_NAME, serve } from '../support/model'
import { databaseUrlOf, sql } from '../support/services'
import { type Stack, cannotRunStack, startStack } from '../support/stack'
import { waitFor } from '../support/wait'

const AUTO = { approve: 'auto' } as const

describe.skipIf(cannotRunStack())('the sandbox, lending and files', () => {
  let stack: Stack
  let folder: string
  const reaches = (name: string, status: string) =>
    waitFor(
      `${name} to be ${status}`,
      async () => (await stack.api.agents.get.query({ name })).status === status,
    )

  beforeAll(async () => {
    stack = await startStack()
    folder = (await stack.addAgent('worker', { tools: AUTO })).folder!
  })
  afterAll(() => stack?.close())

  it('hides the machine, Paddock’s state, other agents and other threads', async () => {
    const other = await stack.addAgent('other', { tools: AUTO })
    await ask(stack.api, 'other', '$ echo theirs > theirs.txt')
    await ask(stack.api, 'worker', '$ echo private > ~/mine.txt; echo shared > ours.txt', { thread: 'one' })
    const hidden = [
      join(stack.node.home, 'node/identity.json'),
      stack.server.home,
      join(other.folder!, 'theirs.txt'),
    ]
    expect(hidden.every((path) => existsSync(path))).toBe(true)

    const probe = `$ for p in ${hidden.join(' ')} ~/mine.txt ours.txt; do test -e $p && echo "sees $p"; done; curl -s --noproxy '*' ${stack.url}/healthz || echo no network`
    const { output } = await ask(stack.api, 'worker', probe, { thread: 'two' })
    expect(output.match(/^sees .*|^no network|^ok/gm)).toEqual(['sees ours.txt', 'no network'])
  })

  it('runs in a folder only while the node lends it, and says how to lend it', async () => {
    const project = stack.folder('my project')
    expect(await stack.addAgent('guest', { folder: project, tools: AUTO })).toMatchObject({
      status: 'failed',
      problem: { command: `paddock node lend '${project}'` },
    })
    expect((await ask(stack.api, 'guest', 'hello')).reason).toContain('paddock node lend')

    await stack.node.run(['node', 'lend', project])
    await reaches('guest', 'ready')
    const turn = await send(stack.api, 'guest', '$ touch here; sleep 600')
    await waitFor('the command', () => existsSync(join(project, 'here')))
    await stack.node.run(['node', 'unlend', project])
    expect(await turn.ended()).toMatchObject({
      status: 'interrupted',
      reason: expect.stringContaining('paddock node lend'),
    })
    await reaches('guest', 'failed')
    await expect(stack.api.files.list.query({ agent: 'guest' })).rejects.toThrow('paddock node lend')
    expect(
      (await stack.api.audit.list.query({})).items.filter(({ action }) => action === 'node.lend').length,
    ).toBeGreaterThan(1)
  })

  it('does not take a sandbox that woke with more than the agent first had for one that has too much', async () => {
    const repository = stack.folder('repositories/main')
    const worktree = stack.folder('repositories/tree')
    await stack.node.run(['node', 'lend', stack.folder('repositories')])
    await stack.addAgent('brancher', { folder: worktree, tools: AUTO })
    await reaches('brancher', 'ready')
    const git = (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
        cwd: repository,
      })
    for (const args of [
      ['init', '-q'],
      ['commit', '-qm', 'first', '--allow-empty'],
      ['worktree', 'add', '-q', worktree],
    ])
      git(...args)
    for (const text of ['$ git commit -qm second --allow-empty', '$ git log --format=%s']) {
      expect((await ask(stack.api, 'brancher', text, { thread: 't' })).status).toBe('completed')
    }
    expect(git('log', '--format=%s', 'tree').toString()).toBe('second\nfirst\n')
  })

  it('keeps the folder of an agent that is removed', async () => {
    await stack.addAgent('leaver', { tools: AUTO })
    await ask(stack.api, 'leaver', '$ echo kept > work.txt')
    const removed = await stack.api.agents.remove.mutate({ name: 'leaver' })
    await stack.addAgent('successor')
    expect(readFileSync(join(removed.folder!, 'work.txt'), 'utf8')).toBe('kept\n')
  })

  it('refuses a port that is not lent, asks about an unlisted one, and logs each verdict', async () => {
    let hits = 0
    const site = await serve((_request, response) => response.end(`hello number ${(hits += 1)}`))
    onTestFinished(site.stop)
    const curl = `$ curl -s --noproxy '' ${site.url}; curl -s --noproxy '' ${site.url}`
    const lend = `paddock node lend --port ${site.port}`
    const refused = await ask(stack.api, 'worker', curl)
    expect(refused.output).toContain(lend)
    expect(ofType(refused.events, 'notice')).toMatchObject([{ text: expect.stringContaining(lend) }])

    await stack.node.run(['node', 'lend', '--port', String(site.port)])
    await waitFor('the lend', async () =>
      (await stack.api.nodes.list.query())[0]!.lends!.ports.includes(site.port),
    )
    const answered = async (decision: 'allow' | 'deny', always = false) => {
      const turn = await send(stack.api, 'worker', curl)
      const request = await turn.next('permission_request')
      expect(request).toMatchObject({ tool: 'network', input: { port: site.port } })
      await stack.api.approvals.answer.mutate({ id: request.id, decision, always })
      return turn.ended()
    }
    expect((await answered('deny')).output).toContain('was not approved')
    expect(hits).toBe(0)
    expect((await answered('allow')).output).toContain('hello number 1hello number 2')
    await answered('allow', true)
    expect((await ask(stack.api, 'worker', curl)).types).not.toContain('permission_request')
    expect(hits).toBe(6)

    const log = await waitFor('the network log', async () => {
      const { items } = await stack.api.agents.network.query({ name: 'worker' })
      return items.reduce((sum, { connections }) => sum + connections, 0) === 10 && items
    })
    expect(new Set(log.map(({ verdict }) => verdict))).toEqual(new Set(['refused', 'approved', 'allowed']))
    expect(log.find(({ verdict }) => verdict === 'allowed')!.bytesIn).toBeGreaterThan(0)
  })

  it('pauses an agent after a burst of refused connections, until its owner resumes it', async () => {
    await stack.addAgent('scanner', { tools: AUTO, network: { other: 'deny' } })
    const scan = `$ curl -s 'http://host-[1-60].invalid/' >/dev/null; sleep 600`
    const why = /set an emergency stop.*\(it was refused 50 different hosts or ports within a minute\)/
    expect(await ask(stack.api, 'scanner', scan)).toMatchObject({
      status: 'stopped',
      reason: expect.stringMatching(why),
    })
    expect((await stack.api.agents.get.query({ name: 'scanner' })).problem).toEqual({
      code: 'emergency_stop',
      cause: expect.stringMatching(why),
      cure: 'Its owner or an admin can lift it:',
      command: 'paddock agent resume scanner',
    })

    await stack.api.halts.lift.mutate({ target: { kind: 'agent', name: 'scanner' } })
    await reaches('scanner', 'ready')
    const { output } = await ask(stack.api, 'scanner', '$ curl -s http://one-more.invalid/')
    expect(output).toContain("not among the agent's allowed hosts")
    const { items } = await stack.api.audit.list.query({})
    expect(items.filter(({ action }) => action === 'agent.halt')).toMatchObject([{ target: 'scanner' }])
  })

  it('lists, uploads and downloads files, and overwrites only when told to', async () => {
    const url = `/api/files?${new URLSearchParams({ agent: 'worker', path: 'new folder/données.bin' })}`
    const bytes = Buffer.alloc(5_000_000, 'paddock\0')
    expect(await (await stack.fetch(url, { method: 'PUT', body: bytes })).json()).toEqual({
      bytes: bytes.length,
    })
    expect((await stack.fetch(url, { method: 'PUT', body: bytes })).status).toBe(409)
    expect(Buffer.from(await (await stack.fetch(url)).arrayBuffer()).equals(bytes)).toBe(true)
    expect((await stack.fetch(`${url}&overwrite=1`, { method: 'PUT', body: 'short' })).status).toBe(200)
    expect(await stack.api.files.list.query({ agent: 'worker', path: 'new folder' })).toMatchObject({
      total: 1,
      entries: [{ name: 'données.bin', kind: 'file', bytes: 5 }],
    })
  })

  it('leaves no file open on the node after downloads that nobody read', async () => {
    writeFileSync(join(folder, 'unread.bin'), Buffer.alloc(20_000_000))
    const url = '/api/files?agent=worker&path=unread.bin'
    expect((await stack.fetch(url, { method: 'HEAD' })).headers.get('content-length')).toBe('20000000')
    for (let ms = 1; ms < 30; ms += 3)
      await stack.fetch(url, { signal: AbortSignal.timeout(ms) }).then(
        ({ body }) => body?.cancel(),
        () => {},
      )

    const descriptors = `/proc/${stack.node.process.pid}/fd`
    const isOpen = () =>
      readdirSync(descriptors).some((fd) => readlinkSync(join(descriptors, fd)).endsWith('unread.bin'))
    await waitFor('the file to be closed', () => !isOpen(), 20_000)
    expect(stack.server.process.output()).not.toContain('ERR_INVALID_STATE')
  })

  it('takes no pause that is old, was lifted since, or is about another node’s agent', async () => {
    const link = await (await enrolBareNode(stack.url, stack.api, 'replayer')).link()
    onTestFinished(link.close)
    const spec = { name: 'replayed', node: 'replayer', model: { provider: 'model', name: MODEL_NAME } }
    await stack.api.agents.save.mutate({ from: { spec } })
    let n = 0
    async function isPausedBy(name: string, at: number) {
      const [{ id }] = await sql(databaseUrlOf(stack.server), 'SELECT id FROM "Agent" WHERE name = $1', [
        name,
      ])
      const event = { kind: 'pause', agentId: id, reason: 'a test' }
      const entries = [{ n: (n += 1), at: new Date(at).toISOString(), event }]
      await link.client.events.mutate({ stream: link.stream, entries })
      return (await stack.api.agents.get.query({ name })).problem?.code === 'emergency_stop'
    }
    const recently = Date.now() - 1000
    expect(await isPausedBy('worker', recently)).toBe(false)
    expect(await isPausedBy('replayed', recently - 3_600_000)).toBe(false)
    expect(await isPausedBy('replayed', recently)).toBe(true)
    await stack.api.halts.lift.mutate({ target: { kind: 'agent', name: 'replayed' } })
    expect(await isPausedBy('replayed', recently)).toBe(false)
    expect(await isPausedBy('replayed', Date.now() + 1000)).toBe(true)
  })

  it('stays online whatever one agent’s fault has to quote', async () => {
    expect((await stack.addAgent('wordy', { folder: `/${"'".repeat(3000)}` })).status).toBe('failed')
    expect((await ask(stack.api, 'worker', 'say still here')).reply).toBe('still here')
  })

  it('follows no link out of the folder', async () => {
    const outside = stack.folder('outside')
    writeFileSync(join(outside, 'private.txt'), 'private')
    mkdirSync(join(folder, 'trap'))
    symlinkSync(outside, join(folder, 'trap/out'))
    for (const path of ['trap/out/private.txt', '../../../identity.json']) {
      expect((await stack.fetch(`/api/files?agent=worker&path=${path}`)).status).toBe(403)
    }
    expect(
      (await stack.fetch('/api/files?agent=worker&path=trap/out/planted', { method: 'PUT', body: 'x' }))
        .status,
    ).toBe(403)
    expect(existsSync(join(outside, 'planted'))).toBe(false)
    const { types, output } = await ask(stack.api, 'worker', 'call send_file {"path":"trap/out/private.txt"}')
    expect(types).not.toContain('file')
    expect(output).toMatch(/outside|out of/)
  })

  it('refuses an upload that declares itself too large before any of it is sent', async () => {
    const headers = { authorization: `Bearer ${stack.token}`, 'content-length': LIMITS.uploadBytes + 1 }
    const status = await new Promise((resolve, reject) => {
      const put = request(`${stack.url}/api/files?agent=worker&path=huge`, { method: 'PUT', headers })
      put
        .on('response', ({ statusCode }) => resolve(put.destroy() && statusCode))
        .on('error', reject)
        .flushHeaders()
    })
    expect(status).toBe(413)
  })

  it('runs nothing on a node whose sandbox is missing, and says what to install', async () => {
    const bare = await stack.addNode('bare', { env: { PATH: stack.folder('empty') } })
    const listed = (await stack.api.nodes.list.query()).find(({ name }) => name === bare.name)
    expect(listed!.sandbox!.problem!.code).toBe('sandbox_missing')
    expect((await stack.addAgent('exposed', { node: 'bare', tools: AUTO })).status).toBe('failed')
    const { types, reason } = await ask(stack.api, 'exposed', '$ touch ran')
    expect(types).toEqual(['user_message', 'turn_end'])
    expect(reason).toContain('bubblewrap is not installed')
  })
})
