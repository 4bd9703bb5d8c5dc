import { existsSync, readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { ask, send, watchThread } from '../support/api'
import { type GitServer, startGitServer } from '../support/git-server'
import { missing } from '../support/programs'
import { type Stack, cannotRunStack, startStack } from '../support/stack'
import { waitFor } from '../support/wait'

const FIRST = 'tok_first_9f8e7d6c5b4a39281706'
const SECOND = 'tok_second_1a2b3c4d5e6f708192'
const READABLE = 'readable-5d41402abc4b2a76'
const TOKEN = '${secret:token}'
const AUTO = { approve: 'auto' } as const

function filesHolding(folder: string, ...needles: string[]) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => existsSync(file) && needles.some((needle) => readFileSync(file).includes(needle)))
}

describe.skipIf(cannotRunStack() || missing('git', 'curl', 'openssl', 'python3'))(
  'secrets and worktrees',
  () => {
    let stack: Stack
    let host: GitServer
    let other: GitServer
    let folder: string
    const bind = (value: string) =>
      stack.api.secrets.set.mutate({ name: 'token', value, hosts: [`localhost:${host.port}`] })
    const audited = async (action: string) => (await stack.api.audit.list.query({ action })).items
    const signIn = () => `$ curl -sS -H "Authorization: Bearer $TOKEN" ${host.url}/api/user`

    beforeAll(async () => {
      host = await startGitServer(FIRST)
      other = await startGitServer(FIRST)
      host.addRepository('app', { 'README.md': 'A private app' })
      stack = await startStack({ nodeEnv: { NODE_EXTRA_CA_CERTS: host.certFile } })
      await stack.node.run(['node', 'lend', '--port', String(host.port), '--port', String(other.port)])
      await waitFor('the lends', async () =>
        JSON.stringify(await stack.api.nodes.list.query()).includes(String(other.port)),
      )
      await bind(FIRST)
      const agent = await stack.addAgent('coder', {
        tools: AUTO,
        env: { TOKEN },
        git: { repo: `${host.url}/app.git`, token: TOKEN, worktrees: true },
        network: { allow: [`localhost:${other.port}`], other: 'deny' },
      })
      if (agent.status !== 'ready') throw new Error(JSON.stringify(agent.problem))
      folder = agent.folder!
    })
    afterAll(async () => {
      await stack?.close()
      for (const server of [host, other]) server?.close()
    })

    it('clones a private repository, and pushes from the worktrees of two threads at once', async () => {
      expect(readFileSync(join(folder, 'README.md'), 'utf8')).toBe('A private app')
      const work = (name: string) =>
        send(
          stack.api,
          'coder',
          `$ echo ${name} > ${name}.txt && git add . && git commit -qm ${name} && git push -q && ls\ncall send_file {"path":"${name}.txt"}`,
          { thread: name },
        )
      const [one, two] = await Promise.all([work('one'), work('two')])
      const [first, second] = await Promise.all([one.ended(), two.ended()])
      expect([first.output.match(/^\w+\.txt$/gm), second.output.match(/^\w+\.txt$/gm)]).toEqual([
        ['one.txt'],
        ['two.txt'],
      ])
      expect(first.types).toContain('file')
      expect(host.git('app', 'for-each-ref', '--format=%(subject)', 'refs/heads/paddock')).toBe('one\ntwo\n')

      const names = async (thread?: string) =>
        (await stack.api.files.list.query({ agent: 'coder', thread })).entries.map(({ name }) => name)
      expect(await names(two.threadId)).toEqual(['.git', 'README.md', 'two.txt'])
      const upload = `/api/files?agent=coder&path=up.txt&thread=${one.threadId}`
      await stack.fetch(upload, { method: 'PUT', body: 'uploaded' })
      expect(await (await stack.fetch(upload)).text()).toBe('uploaded')
      expect(await names()).toEqual(['.git', 'README.md'])
    })

    it('clones and pushes an SSH remote over HTTPS', async () => {
      const git = { repo: 'git@localhost:app.git', token: TOKEN }
      expect(await stack.addAgent('over-ssh', { tools: AUTO, git })).toMatchObject({ status: 'ready' })
      const { output } = await ask(
        stack.api,
        'over-ssh',
        '$ git push -q origin main:by-ssh; git config remote.origin.url',
      )
      expect(output).toContain('git@localhost:app.git')
      expect(host.git('app', 'branch', '--list', 'by-ssh')).toContain('by-ssh')
    })

    it('signs curl, Node and Python in, and audits that', async () => {
      const url = `${host.url}/api/user`
      const script = [
        signIn(),
        `$ node -e 'fetch("${url}", { headers: { authorization: "Bearer " + process.env.TOKEN } }).then((r) => r.text()).then(console.log)'`,
        `$ python3 -c 'import os, urllib.request as u; print(u.urlopen(u.Request("${url}", headers={"Authorization": "Bearer " + os.environ["TOKEN"]})).read().decode())'`,
      ]
      const { output } = await ask(stack.api, 'coder', script.join('\n'), { thread: 'one' })
      expect(output.match(/signed in/g)).toHaveLength(3)
      expect(await audited('secret.use')).toContainEqual(
        expect.objectContaining({
          target: 'token',
          detail: expect.objectContaining({ host: `localhost:${host.port}` }),
        }),
      )
      expect(await audited('secret.release')).toContainEqual(expect.objectContaining({ target: 'token' }))
    })

    it("neither opens another host's TLS nor swaps for it", async () => {
      const command = `$ curl -skv -H "Authorization: Bearer $TOKEN" ${other.url}/api/user 2>&1`
      const { output } = await ask(stack.api, 'coder', command, { thread: 'one' })
      expect(output).toMatch(/issuer: CN ?= ?git-host/)
      expect(other.requests).toMatchObject([
        { headers: { authorization: expect.stringMatching(/^Bearer paddock-secret-/) } },
      ])
    })

    it('uses a new value in a thread that is awake', async () => {
      host.settings.token = SECOND
      await bind(SECOND)
      await waitFor('the new value', async () =>
        (await ask(stack.api, 'coder', signIn(), { thread: 'one' })).output.includes('signed in'),
      )
      expect(host.requests.at(-1)!.headers.authorization).toBe(`Bearer ${SECOND}`)
    })

    it('shows the value nowhere, even when the host echoes it', async () => {
      const script = [
        `$ curl -si -H "Authorization: Bearer $TOKEN" ${host.url}/echo; curl -si -u "x-access-token:$TOKEN" ${host.url}/echo`,
        `$ env; git config --list; printf 'url=${host.url}\\n\\n' | git credential fill`,
      ]
      const { output, events } = await ask(stack.api, 'coder', script.join('\n'), { thread: 'one' })
      expect(output).toMatch(/x-echo: Bearer \*+.*x-echo: Basic \*+.*password=paddock-secret-/s)

      const needles = [FIRST, SECOND].flatMap((value) => [value, btoa(`x-access-token:${value}`)])
      const shown = JSON.stringify([
        events,
        stack.logs(),
        stack.model.requests,
        await stack.api.secrets.list.query(),
        await stack.api.agents.get.query({ name: 'coder' }),
        await stack.api.audit.list.query({}),
      ])
      expect(needles.filter((needle) => shown.includes(needle))).toEqual([])
      expect(filesHolding(stack.root, ...needles)).toEqual([])
      expect(filesHolding(stack.root, 'x-echo: Bearer')).not.toEqual([])
    })

    it('masks a readable secret in what people see', async () => {
      await stack.api.secrets.set.mutate({ name: 'plain', value: READABLE, hosts: [] })
      await stack.addAgent('reader', { tools: AUTO, env: { PLAIN: '${secret:plain}' } })
      const { threadId } = await send(stack.api, 'reader', 'hello', { thread: 'read' })
      const watch = watchThread(stack.url, stack.token, threadId)
      await waitFor('the first turn', () => watch.events.some(({ type }) => type === 'turn_end'))
      const { reply, events } = await ask(stack.api, 'reader', '$ echo "<$PLAIN>"', { thread: 'read' })
      watch.close()
      expect(stack.model.requests.at(-1)!.body).toContain(`<${READABLE}>`)
      expect(reply).toContain('<[secret:plain]>')
      expect(JSON.stringify([events, watch.events, watch.text()])).not.toContain(READABLE)
    })

    it('keeps a worktree, and its uncommitted work, over a restart of the node', async () => {
      await ask(stack.api, 'coder', '$ echo unsaved > notes.txt', { thread: 'one' })
      await stack.node.stop('SIGKILL')
      await stack.node.start()
      const { output } = await ask(stack.api, 'coder', '$ cat notes.txt; git branch --show-current', {
        thread: 'one',
      })
      expect(output).toMatch(/unsaved\npaddock\/one-/)
    })

    it('clears a deleted thread away, and keeps its branch and any uncommitted work', async () => {
      const base = join(folder, '..')
      const clean = await send(stack.api, 'coder', '$ echo words-of-the-second-thread', { thread: 'two' })
      const dirty = await send(stack.api, 'coder', '$ echo draft > draft.txt', { thread: 'three' })
      await Promise.all([clean.ended(), dirty.ended()])
      expect(filesHolding(stack.node.home, 'words-of-the-second-thread')).not.toEqual([])
      for (const { threadId } of [clean, dirty]) await stack.api.threads.remove.mutate({ id: threadId })

      const kept = join(base, 'worktrees', dirty.threadId)
      await waitFor('the log', () =>
        readFileSync(join(base, 'agent.log'), 'utf8').includes(`kept at ${kept}`),
      )
      await waitFor(
        'the text to go',
        () => filesHolding(stack.node.home, 'words-of-the-second-thread').length === 0,
      )
      expect(readFileSync(join(kept, 'draft.txt'), 'utf8')).toBe('draft\n')
      expect(existsSync(join(base, 'worktrees', clean.threadId))).toBe(false)
      expect(readdirSync(join(base, 'threads'))).toHaveLength(1)
      expect(readdirSync(join(folder, '.git/refs/heads/paddock'))).toHaveLength(3)
    })

    it("cuts a stopped agent's connections, an idle thread's and a clone's too", async () => {
      const hold = `curl -sN -H "Authorization: $TOKEN" ${host.url}/hold`
      await ask(stack.api, 'coder', `$ setsid nohup ${hold} >/dev/null 2>&1 &`, { thread: 'idle' })
      const turn = await send(stack.api, 'coder', `$ curl -sNk ${other.url}/hold & ${hold}`, {
        thread: 'one',
      })
      host.routes['/slow.git/info/refs'] = () => {}
      const adding = stack.addAgent('cloner', { git: { repo: `${host.url}/slow.git`, token: TOKEN } })
      const asked = () => [...host.requests, ...other.requests].filter(({ url }) => /hold|slow/.test(url))
      await waitFor('four connections', () => asked().length === 4)
      expect([host.openConnections(), other.openConnections()]).toEqual([3, 1])

      for (const name of ['coder', 'cloner']) await stack.api.agents.stop.mutate({ name })
      await waitFor('the connections to end', () => host.openConnections() + other.openConnections() === 0)
      expect((await turn.ended()).status).toBe('stopped')
      expect((await adding).status).not.toBe('ready')
    })
  },
)
